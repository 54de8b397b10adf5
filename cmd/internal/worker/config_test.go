package worker_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/cmd/internal/worker/account"
	"github.com/intray/intray/server/api"
)

func TestRunRefusesWhatCannotWork(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script("echo Painted.")
	s.start()
	s.ends(s.file(api.NewItem{}), 1, api.StateDone)
	stranger := newLink(t, s.person.URL)
	stranger.cut(http.StatusNotFound)

	for want, change := range map[string]func(*worker.Config){
		"another worker is using":     func(c *worker.Config) { c.DataDir = s.config.DataDir },
		"refused the worker's token":  func(c *worker.Config) { c.Token = "unknown" },
		"needs one of kind worker":    func(c *worker.Config) { c.Token = s.person.Token },
		"not to elsewhere":            func(c *worker.Config) { c.Workspace = "elsewhere" },
		"is not an Intray server":     func(c *worker.Config) { c.URL = stranger.URL },
		"starting with https://":      func(c *worker.Config) { c.URL = "localhost:7700" },
		"there is no permit":          func(c *worker.Config) { c.Permit = "some" },
		"and --trust-repo must be":    func(c *worker.Config) { c.AllowRepos = []string{"team"} },
		"no-such-agent":               func(c *worker.Config) { c.ACP = "no-such-agent --acp" },
		"each --account must be":      func(c *worker.Config) { c.Accounts.First = []account.Home{{Runtime: "script", Dir: "/"}} },
		"can't be named":              func(c *worker.Config) { c.Commands = map[string]string{"claude": "/bin/sh"} },
		"find the program of command": func(c *worker.Config) { c.Commands = map[string]string{"lint": "/no/such/program"} },
	} {
		config := s.config
		config.DataDir = t.TempDir()
		change(&config)
		assert.ErrorContains(t, worker.Run(t.Context(), config), want)
	}
}
