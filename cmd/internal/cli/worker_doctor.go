package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/cmd/internal/worker/agent"
)

type doctorCommand struct{ workerFlags }

func (c *doctorCommand) Run(ctx context.Context, log *slog.Logger) error {
	local, err := c.chooseWorker()
	if err != nil {
		return err
	}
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

// chooseWorker examines the service, or else a server's local worker, if no other was named.
func (c *doctorCommand) chooseWorker() (local bool, err error) {
	dir, err := datadir.Resolve(c.Data)
	if err != nil || c.URL != "" || len(c.TokenFile) > 0 || os.Getenv("INTRAY_TOKEN") != "" {
		return false, err
	}
	var flags []string
	if agent.ReadJSON(filepath.Join(dir, workerDir, serviceDir, serviceFlagsFile), &flags); flags != nil {
		fmt.Println("Examining the installed service, with its own flags.")
		var installed workerFlags
		_, err := kong.Must(&installed).Parse(flags)
		c.workerFlags = installed
		return false, err
	}
	file := filepath.Join(dir, localWorkerTokenFile)
	if _, err := os.Stat(file); err == nil {
		c.TokenFile = []string{file}
	}
	return c.TokenFile != nil, nil
}
