// Command bench times the real intray binary over HTTP, on a PostgreSQL with
// default durability, beside a floor measured on the same database in the same run.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/intray/intray/db/private"
)

const (
	clients = 32
	items   = 10_000
)

type options struct {
	Binary      string        `help:"The intray to time." default:"bin/intray" type:"existingfile"`
	Rows        []string      `help:"What to time, of: ${enum}." enum:"${rows}" default:"${rows}"`
	Duration    time.Duration `help:"How long each rate is measured for." default:"10s"`
	Dir         string        `help:"Where the database is put. On a RAM disk, commits would cost nothing." default:"/var/tmp" type:"existingdir"`
	PostgresBin string        `help:"The directory of PostgreSQL's binaries." env:"INTRAY_POSTGRES_BIN"`
}

// A row measures a fresh server, and fails if an acknowledged write is missing.
type row func(ctx context.Context, s *server) ([]result, error)

func rows(duration time.Duration) map[string]row {
	return map[string]row{
		"patch":       patchRow(duration, 0),
		"streams100":  patchRow(duration, 100),
		"streams1000": patchRow(duration, 1000),
		"claim":       claimRow,
		"wake":        wakeRow,
		"list":        listRow,
		"page":        pageRow,
	}
}

func main() {
	var opts options
	command := kong.Parse(&opts, kong.Vars{"rows": "patch,streams100,streams1000,claim,wake,list,page"})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, opts)
	stop()
	command.FatalIfErrorf(err)
}

func run(ctx context.Context, opts options) (err error) {
	dir, err := os.MkdirTemp(opts.Dir, "intray-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	postgres, err := private.Start(ctx, private.Config{Dir: dir, Bin: opts.PostgresBin})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, postgres.Close()) }()

	// Machines drift, so the floor is taken on both sides of the rows.
	var report report
	if report.floorBefore, err = measureFloor(ctx, postgres, opts.Duration); err != nil {
		return fmt.Errorf("floor: %w", err)
	}
	for _, name := range opts.Rows {
		fmt.Fprintln(os.Stderr, "Timing", name)
		results, err := measureRow(ctx, postgres, opts.Binary, rows(opts.Duration)[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		report.results = append(report.results, results...)
	}
	if report.floorAfter, err = measureFloor(ctx, postgres, opts.Duration); err != nil {
		return fmt.Errorf("floor: %w", err)
	}
	return report.write(os.Stdout)
}

func measureRow(ctx context.Context, postgres *private.Server, binary string, measure row) (results []result, err error) {
	err = withDatabase(ctx, postgres, func(url string) error {
		s, err := startServer(ctx, binary, url)
		if err != nil {
			return err
		}
		defer s.kill()
		results, err = measure(ctx, s)
		return err
	})
	return results, err
}
