package private

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	homeName  = "postgres"
	dataName  = "data"
	draftName = "data.new" // a cluster that initdb has not finished
)

// cluster is a data directory and the means to run PostgreSQL's programs on it.
type cluster struct {
	Config
	home    *os.File
	account *syscall.Credential // nil means our own
}

// Exists reports whether a server has ever been started under dir.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, homeName, dataName))
	return !errors.Is(err, fs.ErrNotExist)
}

// openHome opens the one directory that PostgreSQL's programs may write to.
func openHome(dir string) (*os.File, error) {
	path, err := filepath.Abs(filepath.Join(dir, homeName))
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("make the database's directory: %w", err)
	}
	return os.Open(path)
}

// prepareCluster leaves a complete cluster on which nothing runs.
func prepareCluster(ctx context.Context, home *os.File, config Config) (*cluster, error) {
	c := &cluster{Config: config, home: home}
	major, err := c.majorVersion()
	if err != nil {
		return nil, err
	}
	if c.Bin, err = findBinaries(ctx, config.Bin, major); err != nil {
		return nil, err
	}
	if c.account, err = adoptAccount(home); err != nil {
		return nil, err
	}
	if err := c.clearLeftovers(ctx); err != nil {
		return nil, err
	}
	if major == "" {
		return c, c.create(ctx)
	}
	return c, nil
}

func (c *cluster) path(elements ...string) string {
	return filepath.Join(c.home.Name(), filepath.Join(elements...))
}

// majorVersion names the PostgreSQL that made the data, or is empty if there is none.
func (c *cluster) majorVersion() (string, error) {
	if !Exists(c.Dir) {
		return "", nil
	}
	version, err := os.ReadFile(c.path(dataName, "PG_VERSION"))
	if err != nil {
		return "", fmt.Errorf("%s is not a PostgreSQL cluster that can be read, and was left as it is: %w", c.path(dataName), err)
	}
	return strings.TrimSpace(string(version)), nil
}

// create runs initdb aside and then moves the result into place, so that an
// interrupted run is never taken for data.
func (c *cluster) create(ctx context.Context) error {
	if err := os.RemoveAll(c.path(draftName)); err != nil {
		return fmt.Errorf("remove an unfinished cluster: %w", err)
	}
	initdb := c.command(ctx, "initdb", draftName,
		"--username="+superuser, "--auth-local=trust", "--auth-host=reject",
		"--encoding=UTF8", "--locale=C", "--lc-ctype="+unicodeLocale)
	if c.Throwaway {
		initdb.Args = append(initdb.Args, "--no-sync")
	}
	var output strings.Builder
	initdb.Stderr = &output
	done, err := spawn(initdb)
	if err == nil {
		err = <-done
	}
	if ctx.Err() != nil {
		return fmt.Errorf("create the database: %w", ctx.Err())
	}
	if err != nil {
		return fmt.Errorf("create the database with %s: %w\n%s", initdb.Path, err, output.String())
	}
	if err := os.Rename(c.path(draftName), c.path(dataName)); err != nil {
		return fmt.Errorf("move the new cluster into place: %w", err)
	}
	return c.home.Sync()
}

// command prepares one of PostgreSQL's programs to work on a directory in home.
// It gets a process group of its own, so that Ctrl-C reaches only Intray, which
// stops the database last.
func (c *cluster) command(ctx context.Context, program, directory string, args ...string) *exec.Cmd {
	home := c.home.Name()
	if c.account != nil {
		home = inheritedPath(c.home)
	}
	cmd := exec.CommandContext(ctx, filepath.Join(c.Bin, program), append([]string{"-D", filepath.Join(home, directory)}, args...)...)
	cmd.Dir = "/"
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC", "PATH=/usr/bin:/bin"}
	cmd.ExtraFiles = []*os.File{c.home}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: c.account}
	cmd.Cancel = func() error { return cmd.Process.Signal(fastShutdown) }
	stopWithParent(cmd.SysProcAttr)
	return cmd
}
