package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/cmd/internal/worker"
)

type doctorCommand struct{ workerFlags }

func (c *doctorCommand) Validate() error { return c.Agents.validate() }

func (c *doctorCommand) Run(ctx context.Context, log *slog.Logger) error {
	local := c.useLocalToken()
	config, unaddressed := c.config(log)
	config.AllowLocalRepos = local
	faults := 0
	for finding := range worker.Examine(ctx, config, unaddressed) {
		if finding.Level == worker.Fault {
			faults++
		}
		fmt.Printf("%-4s  %s\n", finding.Level, remote.Printable(finding.Subject+": "+finding.Text))
	}
	if faults > 0 {
		return errors.New("mend what is marked FAIL, and run intray doctor again")
	}
	return nil
}

// useLocalToken examines the local worker of a running server, if no other was named.
func (c *doctorCommand) useLocalToken() bool {
	dir, err := datadir.Resolve(c.Data)
	if err != nil || c.URL != "" || len(c.TokenFile) > 0 || os.Getenv("INTRAY_TOKEN") != "" {
		return false
	}
	file := filepath.Join(dir, localWorkerTokenFile)
	if _, err := os.Stat(file); err != nil {
		return false
	}
	c.TokenFile = []string{file}
	return true
}
