// Package private runs a PostgreSQL server of Intray's own from the binaries
// installed on the machine. It listens only on a socket in a directory that no
// other user can enter, and it never deletes data.
//
// Under the data directory it keeps:
//
//	postgres/data/   the cluster and its socket
//	postgres.log     the server's log
//	postgres.lock    held by the process that runs the server
//	postgres.turn    held while the server is being started or borrowed
package private

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	superuser  = "intray"
	port       = "5432"
	socketName = ".s.PGSQL." + port

	maxSocketPath = 103 // macOS's limit; Linux allows 107
	pollInterval  = 10 * time.Millisecond
)

// ErrInUse means that another process runs the server of this directory.
var ErrInUse = errors.New("another intray serve is using this data directory")

// Config says where a server lives.
type Config struct {
	// Dir is the data directory. It is made if missing.
	Dir string
	// Bin is the directory that holds initdb and postgres. Empty means to search.
	Bin string
	// Throwaway gives up durability for speed and allows many connections.
	// It is for tests alone.
	Throwaway bool
}

// Server is a running private PostgreSQL.
type Server struct {
	socketDir string
	process   *process // nil if another process runs the server
	cluster   *cluster
	undo      []func() error
}

// Start runs the server, first creating its cluster if there is none, and
// returns once it accepts connections. It runs until Close, whatever becomes of
// ctx. If another process has started it, the error is ErrInUse.
func Start(ctx context.Context, config Config) (*Server, error) {
	turn, err := takeTurn(ctx, config.Dir)
	if err != nil {
		return nil, err
	}
	defer turn.Close()

	server := &Server{}
	if err := server.open(ctx, config); err != nil {
		return nil, errors.Join(err, server.Close())
	}
	return server, nil
}

// Borrow is Start for a short job: it uses the running server if there is one.
// Until Close, other calls of Start and Borrow wait.
func Borrow(ctx context.Context, config Config) (*Server, error) {
	turn, err := takeTurn(ctx, config.Dir)
	if err != nil {
		return nil, err
	}
	server := &Server{undo: []func() error{turn.Close}}
	if err := server.open(ctx, config); err != nil && !errors.Is(err, ErrInUse) {
		return nil, errors.Join(err, server.Close())
	}
	return server, nil
}

// URL gives the address of the default database.
func (s *Server) URL() string { return s.DatabaseURL("postgres") }

// DatabaseURL gives the address of the named database. It is valid until Close.
func (s *Server) DatabaseURL(name string) string {
	host := strings.ReplaceAll(url.QueryEscape(s.socketDir), "+", "%20") // to PostgreSQL a plus is a plus
	return fmt.Sprintf("postgres://%s@/%s?host=%s&port=%s&sslmode=disable", superuser, url.PathEscape(name), host, port)
}

// Exited is closed when a server from Start has ended. Close then says why.
func (s *Server) Exited() <-chan struct{} { return s.process.exited }

// Close stops the server, if this process started it, and waits for it to end.
func (s *Server) Close() error {
	var err error
	for _, undo := range slices.Backward(s.undo) {
		err = errors.Join(err, undo())
	}
	s.undo = nil
	return err
}

func (s *Server) open(ctx context.Context, config Config) error {
	home, err := openHome(config.Dir)
	if err != nil {
		return err
	}
	s.undo = append(s.undo, home.Close)
	if err := s.locateSocket(home); err != nil {
		return err
	}

	owner := flock.New(filepath.Join(config.Dir, "postgres.lock"))
	if locked, err := owner.TryLock(); err != nil {
		return fmt.Errorf("lock the data directory: %w", err)
	} else if !locked {
		return fmt.Errorf("%s: %w", config.Dir, ErrInUse)
	}
	s.undo = append(s.undo, owner.Close)

	cluster, err := prepareCluster(ctx, home, config)
	if err != nil {
		return err
	}
	if s.process, err = cluster.launch(); err != nil {
		return err
	}
	s.cluster, s.undo = cluster, append(s.undo, func() error { return s.process.stop() }) // KeepRunning replaces the process
	return s.process.awaitReady(ctx, s.URL())
}

// locateSocket finds a name for the socket's directory that fits in a socket
// address and has no comma, which in a URL would separate two hosts.
func (s *Server) locateSocket(home *os.File) error {
	s.socketDir = filepath.Join(home.Name(), dataName)
	if len(filepath.Join(s.socketDir, socketName)) <= maxSocketPath && !strings.Contains(s.socketDir, ",") {
		return nil
	}
	alias, remove, err := shortAlias(home)
	if err != nil {
		return fmt.Errorf("shorten the socket's path: %w", err)
	}
	s.socketDir, s.undo = filepath.Join(alias, dataName), append(s.undo, remove)
	return nil
}

func takeTurn(ctx context.Context, dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data directory: %w", err)
	}
	turn := flock.New(filepath.Join(dir, "postgres.turn"))
	if _, err := turn.TryLockContext(ctx, pollInterval); err != nil {
		return nil, fmt.Errorf("lock the data directory: %w", err)
	}
	return turn, nil
}
