package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/intray/intray/db/agentdb"
	"github.com/intray/intray/server/agreed"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// Subject names an agent for package agreed.
func Subject(name string) agreed.Subject { return agreed.Subject{Kind: "agent", Name: name} }

// settings is all of an agent that a run depends on, but for its instructions.
type settings struct {
	Runtime string   `json:"runtime"`
	Model   string   `json:"model,omitempty"`
	Effort  string   `json:"effort,omitempty"`
	Labels  []string `json:"labels,omitempty"`
	Timeout int      `json:"timeout,omitempty"`
}

// version writes an agent as a line of settings and then its instructions.
func version(a api.Agent) string {
	if a.Name == "" {
		return ""
	}
	line, _ := json.Marshal(settings{a.Runtime, a.Model, a.Effort, a.Labels, a.Timeout}) // strings and numbers can't fail
	return string(line) + "\n\n" + a.Instructions
}

// AsAgreed gives an agent as a sponsor last agreed to it. With no sponsor, that is as it is.
func AsAgreed(ctx context.Context, conn agentdb.DBTX, workspaceID, sponsor string, latest api.Agent) (api.Agent, error) {
	kept, err := Subject(latest.Name).Kept(ctx, conn, workspaceID, sponsor)
	if kept == "" {
		return latest, err
	}
	var s settings
	line, instructions, _ := strings.Cut(kept, "\n\n")
	if err := json.Unmarshal([]byte(line), &s); err != nil {
		return api.Agent{}, fmt.Errorf("decode an agent's agreed version: %w", err)
	}
	return api.Agent{
		Name: latest.Name, Instructions: instructions, Runtime: s.Runtime, Model: s.Model, Effort: s.Effort, Labels: s.Labels, Timeout: s.Timeout,
	}, nil
}

// LoadFor is Load for work that starts in a sponsor's name without them.
func LoadFor(ctx context.Context, b *ledger.Batch, name, sponsor string) (err error) {
	if err := Load(ctx, b, name); err != nil || name == "" || sponsor == "" {
		return err
	}
	b.Agreed[item.Agreement{Sponsor: sponsor, Agent: name}], err = AsAgreed(ctx, b.DB, b.WorkspaceID, sponsor, b.Agents[name])
	return err
}
