// Command bench times the real intray binary over HTTP, on a PostgreSQL with
// default durability, beside a floor measured on the same database in the same run.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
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
	Soak        time.Duration `help:"How long the soak lasts." default:"10m"`
	Large       int           `help:"How many items the scale row grows to." default:"1000000"`
	Dir         string        `help:"Where the database is put. On a RAM disk, commits would cost nothing." default:"/var/tmp" type:"existingdir"`
	PostgresBin string        `help:"The directory of PostgreSQL's binaries." env:"INTRAY_POSTGRES_BIN"`
}

// A row measures a fresh server, and fails if an acknowledged write is missing.
type row func(ctx context.Context, s *server) ([]result, error)

type namedRow struct {
	name    string
	measure row
}

func rows(opts options) []namedRow {
	return []namedRow{
		{"patch", patchRow(opts.Duration, items, 0)},
		{"streams100", patchRow(opts.Duration, items, 100)},
		{"streams1000", patchRow(opts.Duration, items, 1000)},
		{"claim", claimRow},
		{"wake", wakeRow},
		{"list", listRow},
		{"page", pageRow},
		{"hot", patchRow(opts.Duration, 1, 0)},
		{"tenants", tenantsRow(opts.Duration)},
		{"flood", floodRow(opts.Duration)},
		{"streams10000", crowdRow(opts.Duration)},
		{"idle", idleRow},
		{"scattered", scatteredRow},
		{"backlog", backlogRow},
		{"long", longRow},
		{"hooks", hooksRow},
		{"replicas", replicasRow(opts.Duration)},
		{"scale", scaleRow(opts.Large)},
		{"soak", soakRow(opts.Soak)},
	}
}

func main() {
	var opts options
	var names []string
	for _, row := range rows(opts) {
		names = append(names, row.name)
	}
	command := kong.Parse(&opts, kong.Vars{"rows": strings.Join(names, ",")})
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
	var failures error
	for _, row := range rows(opts) {
		if !slices.Contains(opts.Rows, row.name) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintln(os.Stderr, "Timing", row.name)
		results, err := measureRow(ctx, postgres, opts.Binary, row.measure)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", row.name, err))
			continue
		}
		report.results = append(report.results, results...)
	}
	if report.floorAfter, err = measureFloor(ctx, postgres, opts.Duration); err != nil {
		return fmt.Errorf("floor: %w", err)
	}
	return errors.Join(report.write(os.Stdout), failures)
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
