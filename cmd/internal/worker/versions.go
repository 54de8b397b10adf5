package worker

import (
	"context"
	"os"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// cliVersion is a CLI's version, and the time of the program that gave it.
type cliVersion struct {
	number   string
	modified time.Time
}

func (m *machine) knownVersion(name string) cliVersion {
	stored, _ := m.versions.Load(name)
	known, _ := stored.(cliVersion)
	return known
}

// learnVersions asks each CLI that is new or has been upgraded, and reports whether there was one.
func (m *machine) learnVersions(ctx context.Context) (learnt bool) {
	for _, cli := range CLIs() {
		path := agent.Find(cli.Name, m.Env)
		if info, err := os.Stat(path); err == nil && !info.ModTime().Equal(m.knownVersion(cli.Name).modified) {
			number, _ := agent.Version(ctx, path, AgentEnv(m.Env, nil)) // a session says what is wrong with it
			m.versions.Store(cli.Name, cliVersion{number: number, modified: info.ModTime()})
			learnt = true
		}
	}
	return learnt
}
