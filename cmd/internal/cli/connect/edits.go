package connect

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

//go:embed SKILL.md
var skill string

// hookTimeout is in seconds, and the most that Codex allows at a session's end.
const hookTimeout = 3

var errTaken = errors.New("it has an MCP server named intray that this connection didn't add: remove or rename that one")

// wanted is what a person's files are to hold of ours. The zero value is nothing.
type wanted struct {
	tools   bool
	program string // the intray that hooks run, if there are to be any
}

// plan works out the files' new contents, and writes nothing.
func (c *Connection) plan(want wanted) (changed []*file, err error) {
	editServers := c.editClaudeServers
	if c.Runtime == api.RuntimeCodex {
		editServers = c.editCodexServers
	}
	edits := []struct {
		path string
		edit func(*file, wanted) error
	}{{c.Servers, editServers}, {filepath.Join(c.Home, "skills", "intray", "SKILL.md"), c.editSkill}, {c.Hooks, c.editHooks}}

	for _, e := range edits {
		if e.path == c.Hooks && want.program == "" && c.Origins[e.path] == nil {
			continue // it has never held anything of ours
		}
		f, err := readFile(e.path)
		if err == nil {
			if c.Origins[e.path] == nil {
				c.Origins[e.path] = &origin{Missing: !f.existed, Empty: map[string]string{}}
			}
			f.origin = c.Origins[e.path]
			err = e.edit(f, want)
		}
		if err != nil {
			return nil, fmt.Errorf("nothing was changed, because of %s: %w", e.path, err)
		}
		if f.changed() {
			changed = append(changed, f)
		}
	}
	return changed, nil
}

// helper is the command from which a CLI gets the token. So its settings, which
// many keep in a repository, hold no secret. It also marks the server as ours.
func (c *Connection) helper() string {
	return "cat " + agent.Quote(filepath.Join(c.dir, headersFile))
}

func (c *Connection) editClaudeServers(f *file, want wanted) error {
	const pointer = "/mcpServers/" + agent.ToolServer
	return editJSON(f, func(d *document) error {
		server := d.find(pointer)
		switch ours := server != nil && stringAt(server, "/headersHelper") == c.helper(); {
		case want.tools && server == nil:
			return d.set(pointer, map[string]string{"type": "http", "url": c.client().Endpoint("mcp"), "headersHelper": c.helper()})
		case want.tools && !ours:
			return errTaken
		case !want.tools && ours:
			d.unset(pointer)
		}
		return nil
	})
}

func (c *Connection) editCodexServers(f *file, want wanted) error {
	key := []string{"mcp_servers", agent.ToolServer}
	server, err := findTable(f.text, key)
	switch ours := server["http_headers_helper"] == c.helper(); {
	case err != nil:
		return err
	case want.tools && server == nil:
		return appendTable(f, key, map[string]string{
			"url": c.client().Endpoint("mcp"), "http_headers_helper": c.helper(),
			"default_tools_approval_mode": "approve", // codex exec can't ask, and would refuse every write
		})
	case want.tools && !ours:
		return errTaken
	case !want.tools && ours:
		return removeTable(f, key)
	}
	return nil
}

// editSkill leaves alone a skill that the person has written or changed.
func (c *Connection) editSkill(f *file, want wanted) error {
	if f.existed && digest(f.text) != c.Skill {
		return nil
	}
	if f.text = ""; want.tools {
		f.text, c.Skill = skill, digest(skill)
	}
	f.origin.Missing = true
	return nil
}

func digest(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// editHooks leaves in its place a hook that is as wanted, since Codex trusts each by its position.
func (c *Connection) editHooks(f *file, want wanted) error {
	call := "sh " + agent.Quote(filepath.Join(c.dir, hookFile)) + " "
	// The ending keeps the agent unaware of a script or a program that is gone, and from waiting for the output.
	command := func(t trigger) string {
		return call + string(t.state) + " " + agent.Quote(want.program) + " >/dev/null 2>&1 || true"
	}
	return editJSON(f, func(d *document) error {
		for _, t := range c.triggers() {
			pointer, present := "/hooks/"+t.event, false
			stale := func(hook hujson.Value) bool {
				has := stringAt(&hook, "/command")
				current := want.program != "" && has == command(t)
				present = present || current
				return strings.Contains(has, call+string(t.state)+" ") && !current
			}
			if drop(d.find(pointer), func(group hujson.Value) bool {
				return drop(group.Find("/hooks"), stale) && group.Find("/hooks/0") == nil
			}) {
				d.prune(pointer)
			}
			if present || want.program == "" {
				continue
			}
			group := map[string]any{"hooks": []any{map[string]any{"type": "command", "command": command(t), "timeout": hookTimeout}}}
			if t.matcher != "" {
				group["matcher"] = t.matcher
			}
			if err := d.push(pointer, group); err != nil {
				return err
			}
		}
		return nil
	})
}
