package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/intray/intray/db/private"
)

// openDatabase starts a PostgreSQL with its default durability, and a link to it for each server.
func (s *site) openDatabase(ctx context.Context) error {
	postgres, err := private.Start(ctx, private.Config{Dir: s.dir, Bin: s.PostgresBin})
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	var keeper sync.WaitGroup
	keeper.Go(func() { postgres.KeepRunning(running, slog.New(slog.DiscardHandler)) })
	s.undo = append(s.undo, func() {
		stop()
		keeper.Wait()
		_ = postgres.Close() // it reports a crash that was ours
	})
	if s.db, err = pgxpool.New(running, postgres.URL()); err != nil {
		return err
	}
	s.undo = append(s.undo, s.db.Close)

	config := s.db.Config().ConnConfig
	socket := filepath.Join(config.Host, fmt.Sprint(".s.PGSQL.", config.Port))
	for i := range serverCount {
		// It asks for no password, so its links are sockets that only this user can reach.
		near := filepath.Join(s.dir, fmt.Sprint(".s.PGSQL.", i+1))
		way, err := s.openLink(ctx, fmt.Sprintf("server%d's link", i+1), "unix", near, socket)
		if err != nil {
			return err
		}
		s.databaseLinks = append(s.databaseLinks, way)
	}
	return nil
}

// linkedURL leads through a server's link. The port only names the socket's file.
func (s *site) linkedURL(server int) string {
	return fmt.Sprintf("postgres://%s@/postgres?host=%s&port=%d", s.db.Config().ConnConfig.User, url.PathEscape(s.dir), server+1)
}

// crashDatabase kills all of PostgreSQL's processes, and waits until it has recovered.
func (s *site) crashDatabase(ctx context.Context) error {
	lock, err := os.ReadFile(filepath.Join(s.dir, "postgres", "data", "postmaster.pid"))
	if err != nil {
		return err
	}
	first, _, _ := strings.Cut(string(lock), "\n")
	pid, _ := strconv.Atoi(first) // a wrong one is refused below
	postmaster := &process.Process{Pid: int32(pid)}
	if parent, err := postmaster.PpidWithContext(ctx); err != nil || int(parent) != os.Getpid() {
		return fmt.Errorf("PostgreSQL's lock file names the process %q, which this run did not start", first)
	}
	// Stopped, it neither starts a child nor collects one, so their ids stay theirs.
	if err := postmaster.Suspend(); err != nil {
		return err
	}
	children, _ := postmaster.Children() // any that is missed ends with its parent
	for _, p := range append(children, postmaster) {
		_ = p.Kill() // fails only if it has ended
	}
	s.db.Reset()
	return await(ctx, func() bool { return s.db.Ping(ctx) == nil })
}
