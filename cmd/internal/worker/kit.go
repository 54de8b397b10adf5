package worker

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/gateway"
	"github.com/intray/intray/server/api"
)

// kitName matches what is safe in a path, a prompt and a tool's name.
var kitName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,63}$`)

// checkKit doesn't rely on the server's own checks.
func checkKit(kit *api.Kit) error {
	for _, skill := range kit.Skills {
		if !kitName.MatchString(skill.Name) {
			return fmt.Errorf("the worker refuses a skill named %.80q. Rename it", skill.Name)
		}
	}
	for _, connector := range kit.Connectors {
		if !kitName.MatchString(connector.Name) || connector.Name == agent.ToolServer {
			return fmt.Errorf("the worker refuses a connector named %.80q. Rename it", connector.Name)
		}
		if (connector.URL == "") == (len(connector.Command) == 0) {
			return fmt.Errorf("the connector %s needs either a URL or a command. Add it again", connector.Name)
		}
		if err := connector.CheckVariables(); err != nil {
			return err
		}
	}
	for name := range kit.Secrets {
		if err := api.CheckSecretName(name); err != nil {
			return err
		}
	}
	return nil
}

// equip gives the job its skills, connectors and secrets. The caller must call
// unequip, also after an error.
func (s *session) equip(ctx context.Context, job *agent.Job) (unequip func(), err error) {
	kit := s.claim.Kit
	if unequip = func() {}; kit == nil {
		return unequip, nil
	}
	if err := checkKit(kit); err != nil {
		return unequip, stop(sentence(err))
	}
	home := filepath.Join(job.StateDir, "connectors")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return unequip, fmt.Errorf("make the connectors' directory: %w", err)
	}
	gate, err := gateway.Open(ctx, gateway.Config{
		Server: s.asAgent, Mask: s.mask, ReadOnly: job.Plan, Log: s.entry.Log,
		Env: job.Environment(), Dir: home, Processes: s.dir.processes(),
	})
	if err != nil {
		return unequip, err
	}
	unequip = func() {
		gate.Close()
		_ = os.RemoveAll(job.SkillDir) // the task's next session tries again, as does the worker's next start
	}
	if err := s.fetchSkills(ctx, job); err != nil {
		return unequip, err
	}
	var connectors []api.Connector
	for _, connector := range kit.Connectors {
		connectors = append(connectors, kit.Resolve(connector))
	}
	job.Server, job.Connectors, job.Secrets, job.Env = gate.Intray(), gate.Connect(connectors), kit.Secrets, sparingLoopback(job.Env)
	return unequip, nil
}

// sparingLoopback keeps the agent from sending a proxy what is meant for the gateway.
func sparingLoopback(env []string) []string {
	if cmp.Or(agent.Getenv(env, "HTTP_PROXY"), agent.Getenv(env, "http_proxy"), agent.Getenv(env, "HTTPS_PROXY"), agent.Getenv(env, "https_proxy")) == "" {
		return env
	}
	spared := cmp.Or(agent.Getenv(env, "no_proxy"), agent.Getenv(env, "NO_PROXY"), "localhost")
	if spared != "*" {
		spared += ",127.0.0.1"
	}
	return append(env, "NO_PROXY="+spared, "no_proxy="+spared)
}
