package dbtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/private"
)

const migratedTemplate = "migrated"

// cluster is the PostgreSQL server of one test binary.
type cluster struct {
	once   sync.Once
	err    error
	server *private.Server

	janitor  *exec.Cmd
	lifeline io.Closer
}

func (c *cluster) start() error {
	c.once.Do(func() { c.err = c.launch(context.Background()) })
	return c.err
}

func (c *cluster) launch(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "intray-dbtest-")
	if err != nil {
		return err
	}
	if err := c.hireJanitor(ctx, dir); err != nil {
		return fmt.Errorf("arrange to remove %s: %w", dir, err)
	}
	c.server, err = private.Start(ctx, private.Config{Dir: dir, Bin: os.Getenv("INTRAY_POSTGRES_BIN"), Throwaway: true})
	if err != nil {
		return err
	}
	if err := c.exec(ctx, "CREATE DATABASE "+migratedTemplate); err != nil {
		return err
	}
	return db.Migrate(ctx, c.server.DatabaseURL(migratedTemplate))
}

// hireJanitor starts a process that removes dir once its input closes, which
// also happens when a test panics, times out or is interrupted. In those cases
// PostgreSQL may still be writing, hence the second try.
func (c *cluster) hireJanitor(ctx context.Context, dir string) error {
	janitor := exec.CommandContext(ctx, "sh", "-c", `read -r _; rm -rf "$0" || { sleep 2; rm -rf "$0"; }`, dir)
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := janitor.StdinPipe()
	if err != nil {
		return err
	}
	if err := janitor.Start(); err != nil {
		return err
	}
	c.janitor, c.lifeline = janitor, lifeline
	return nil
}

// exec uses a connection of its own, so that no goroutine outlives a test.
func (c *cluster) exec(ctx context.Context, sql string) error {
	conn, err := pgx.Connect(ctx, c.server.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}

func (c *cluster) remove() error {
	var err error
	if c.server != nil {
		err = c.server.Close()
	}
	if c.janitor != nil {
		err = errors.Join(err, c.lifeline.Close(), c.janitor.Wait())
	}
	return err
}
