// Command chaos runs real servers and workers on a real PostgreSQL while it breaks
// them, and then compares what their clients saw with the ledger.
package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Binary      string        `help:"The intray to run." default:"bin/intray" type:"existingfile"`
	Seed        uint64        `help:"Decides the tasks and the faults. Defaults to a random one."`
	Tasks       int           `help:"How many tasks to run." default:"1000"`
	Faults      int           `help:"How many faults to cause meanwhile." default:"200"`
	Lease       time.Duration `help:"The servers' lease. A fault lasts up to three." default:"2s"`
	Patience    time.Duration `help:"Give up once nothing has moved for this long." default:"3m"`
	Dir         string        `help:"Where the database, the checkouts and the logs are put." default:"/var/tmp" type:"existingdir"`
	Keep        bool          `help:"Leave those files behind."`
	PostgresBin string        `help:"The directory of PostgreSQL's binaries." env:"INTRAY_POSTGRES_BIN"`
}

func (o *options) Validate() error {
	if o.Tasks < 1 || o.Faults < 0 || o.Lease < time.Second || o.Patience < time.Second {
		return errors.New("give at least 1 task, 0 faults or more, and a lease and a patience of at least 1s")
	}
	return nil
}

func main() {
	playPart()
	var opts options
	command := kong.Parse(&opts)
	if opts.Seed == 0 {
		opts.Seed = 1 + rand.Uint64N(1_000_000)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	found, err := run(ctx, opts, os.Stderr)
	stop()
	command.FatalIfErrorf(err)
	violations := found.check()
	fmt.Print(found.report(violations))
	if len(violations) > 0 {
		os.Exit(1)
	}
}

// playPart does not return if this program was started under the name of the agent or its daemon.
func playPart() {
	switch dir, name := filepath.Split(os.Args[0]); name {
	case agentName:
		if err := actAsAgent(context.Background(), dir); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	case daemonName:
		actAsDaemon()
		os.Exit(0)
	}
}
