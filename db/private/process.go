package private

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// fastShutdown rolls back open transactions and writes a checkpoint.
	fastShutdown = syscall.SIGINT

	// socketDirSetting is relative to the cluster, so that no path is too long for the server.
	socketDirSetting = "."

	maxLogSize = 16 << 20 // past this, a start sets the log aside
	logExcerpt = 2 << 10
)

// process is a postmaster that we started.
type process struct {
	cmd     *exec.Cmd
	logPath string
	logFrom int64 // where this run's part of the log starts

	exited chan struct{}
	err    error // set before exited is closed
}

func (c *cluster) launch() (*process, error) {
	settings := []string{"listen_addresses=", "port=" + port, "unix_socket_directories=" + socketDirSetting}
	if c.Throwaway {
		settings = append(settings, "fsync=off", "full_page_writes=off", "max_connections=500")
	}
	p := &process{
		cmd:     c.command(context.Background(), "postgres", dataName),
		logPath: filepath.Join(c.Dir, "postgres.log"),
		exited:  make(chan struct{}),
	}
	for _, setting := range settings {
		p.cmd.Args = append(p.cmd.Args, "-c", setting)
	}
	log, err := p.openLog()
	if err != nil {
		return nil, fmt.Errorf("open PostgreSQL's log: %w", err)
	}
	defer log.Close()
	p.cmd.Stdout, p.cmd.Stderr = log, log

	done, err := spawn(p.cmd)
	if err != nil {
		return nil, fmt.Errorf("start PostgreSQL: %w", err)
	}
	go func() {
		p.err = <-done
		close(p.exited)
	}()
	return p, nil
}

// spawn starts cmd and later sends the outcome. It keeps the starting thread
// alive meanwhile, since the parent-death signal follows that thread.
func spawn(cmd *exec.Cmd) (<-chan error, error) {
	started, done := make(chan error), make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			done <- cmd.Wait()
		}
	}()
	return done, <-started
}

// awaitReady has no time limit, because recovery after a crash has none.
func (p *process) awaitReady(ctx context.Context, url string) error {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return fmt.Errorf("address PostgreSQL: %w", err)
	}
	for {
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err == nil {
			return conn.Close(ctx)
		}
		if !stillStarting(err) {
			return fmt.Errorf("connect to PostgreSQL: %w", err)
		}
		select {
		case <-p.exited:
			return fmt.Errorf("PostgreSQL did not start from %s", p.cmd.Path)
		case <-time.After(pollInterval):
		}
	}
}

func stillStarting(err error) bool {
	const cannotConnectNow = "57P03"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code == cannotConnectNow
	}
	return !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded)
}

// stop ends the server. If it failed, the error holds the end of its log.
func (p *process) stop() error {
	_ = p.cmd.Process.Signal(fastShutdown) // fails only if it has ended already
	<-p.exited
	if p.err != nil {
		return fmt.Errorf("PostgreSQL ended with %w; %s ends:\n%s", p.err, p.logPath, p.logTail())
	}
	return nil
}

func (p *process) openLog() (*os.File, error) {
	if info, err := os.Stat(p.logPath); err == nil && info.Size() > maxLogSize {
		if err := os.Rename(p.logPath, p.logPath+".old"); err != nil {
			return nil, err
		}
	} else if err == nil {
		p.logFrom = info.Size()
	}
	return os.OpenFile(p.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func (p *process) logTail() []byte {
	log, err := os.Open(p.logPath)
	if err != nil {
		return nil
	}
	defer log.Close()
	size, _ := log.Seek(0, io.SeekEnd)
	tail, _ := io.ReadAll(io.NewSectionReader(log, max(p.logFrom, size-logExcerpt), logExcerpt))
	return tail
}
