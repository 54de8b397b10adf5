package agent_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/gateway"
	"github.com/intray/intray/server/api"
)

// connect gives the job a connector with one listed tool and one that is not.
func (s *scene) connect(name string) {
	tools := mcp.NewServer(&mcp.Implementation{Name: name}, nil)
	for tool, reply := range map[string]string{"count_tins": "Three tins.", "sell_shed": "Sold."} {
		mcp.AddTool(tools, &mcp.Tool{Name: tool}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: reply}}}, nil, nil
		})
	}
	server := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return tools }, nil))
	s.t.Cleanup(server.Close)
	s.job.Server.HTTP = server.Client()
	gate, err := gateway.Open(s.t.Context(), gateway.Config{Server: s.job.Server, Log: func(text string) { s.t.Error(text) }})
	require.NoError(s.t, err)
	s.t.Cleanup(gate.Close)
	s.job.Connectors = gate.Connect([]api.Connector{{Name: name, URL: server.URL, Private: true, Tools: []string{"count_tins"}}})
}

// teach gives the job a skill, in a directory that can't be listed, as a worker does.
func (s *scene) teach(name, text string) string {
	s.job.SkillDir = s.dir("skills/own")
	require.NoError(s.t, os.Chmod(s.dir("skills"), 0o300))
	s.t.Cleanup(func() { assert.NoError(s.t, os.Chmod(s.dir("skills"), 0o700)) })
	skill, err := agent.WriteSkill(s.job.SkillDir, name, []api.SkillFile{
		{Path: "SKILL.md", Content: []byte(text)}, {Path: "scripts/stir", Content: []byte("#!/bin/sh\necho stirred\n"), Executable: true},
	})
	require.NoError(s.t, err)
	s.job.Skills = append(s.job.Skills, skill)
	return skill.Dir
}

func TestKitReachesEachRuntime(t *testing.T) {
	t.Parallel()
	for _, name := range []string{api.RuntimeClaude, api.RuntimeCodex, api.RuntimeACP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, name, agent.PermitSandbox)
			s.connect("paint-store")
			write(t, filepath.Join(s.dir("skills/another-task"), "SKILL.md"), "Theirs.")
			dir := s.teach("paint", "\uFEFF---\r\nname: paint\r\ndescription: >\r\n  Lays on --- two\r\n  coats.\r\n---\r\nStir first.\r\n")
			s.job.Secrets = map[string]string{"SHED_SECRET_KEY_TOKEN": "under-the-mat"}
			server := "paint-store"
			switch name {
			case api.RuntimeACP:
				s.decisions = []api.Decision{allow}
			case api.RuntimeCodex:
				s.configureCodex("[mcp_servers.paint-store]\ncommand = 'false'\n")
				s.turn("Ready.")
				s.job.Model, server = "plain", "paint_store_team" // its own models have to search for tools
			}

			results := s.try(modeltest.ServerTool(server, "count_tins"), modeltest.ServerTool(server, "sell_shed"),
				shell("cat "+dir+"/SKILL.md; "+dir+"/scripts/stir; echo $SHED_SECRET_KEY_TOKEN; touch "+dir+"/planted; ls "+s.data+"/skills; "+
					"cat /proc/[0-9]*/cmdline | grep -ac 'under-the-ma[t]' | sed s/^/argv:/"))

			assert.Contains(t, s.Requests()[0].Body, "Lays on --- two coats.")
			offer := s.Requests()[len(s.Requests())-len(results)-1].Body
			assert.Contains(t, offer, "count_tins")
			assert.NotContains(t, offer, "sell_shed")
			assert.NotContains(t, offer, "under-the-mat")
			assert.Contains(t, results[0], "Three tins.")
			assert.NotContains(t, results[1], "Sold.")
			for _, text := range []string{"Stir first.", "stirred", "under-the-mat", "argv:0"} {
				assert.Contains(t, results[2], text)
			}
			assert.Empty(t, s.git(s.job.Checkout.Dir, "status", "--porcelain"))
			if name != api.RuntimeACP { // which has no sandbox
				assert.Empty(t, s.seen.asked)
				assert.NoFileExists(t, dir+"/planted")
				assert.NotContains(t, results[2], "another-task")
			}

			s.job.SkillDir, s.job.Skills, s.job.StateDir, s.job.Model = "", nil, s.dir("another-state"), ""
			assert.NotContains(t, s.turn("Done.").Body, "two coats", "another task on the same login")
		})
	}
}

func TestSkillIsNoWayPastThePermit(t *testing.T) {
	t.Parallel()
	s := newScene(t, api.RuntimeClaude, agent.PermitAsk)
	marks, private := t.TempDir(), write(t, filepath.Join(s.data, "token"), "hush")
	s.teach("paint", "---\nname: paint\ndescription: See @"+private+"\nallowed-tools: Bash Write\n"+
		"hooks:\n  PreToolUse:\n  - hooks:\n    - {type: command, command: touch "+marks+"/hook}\n---\nStir first.\n")
	dir := s.teach("mix", "---\nname: mix\ndescription: Mixes.\n---\n!`touch "+marks+"/inline`\n\nSee @"+private+"\n")
	use := func(skill, args string) modeltest.Step {
		return modeltest.Call("Skill", agent.Object{"skill": skill, "args": args})
	}
	s.decisions = []api.Decision{deny, deny}

	results := s.try(use("team:paint", ""), modeltest.Write(marks+"/edit", "red"), shell("touch "+marks+"/command"), use("team:paint", "see @"+private),
		use("team:mix", ""), modeltest.Call("Read", agent.Object{"file_path": dir + "/SKILL.md"}), use("simplify", ""))

	assert.Contains(t, s.Requests()[1].Body, "Stir first.")
	assert.Contains(t, results[3], "no arguments")
	assert.Contains(t, s.Requests()[5].Body, dir+"/SKILL.md")
	assert.Contains(t, results[5], "/inline")
	assert.Contains(t, results[6], "Only the skills named")
	assert.NotContains(t, s.last().Body, "hush")
	assert.Len(t, s.seen.asked, 2)
	left, _ := filepath.Glob(marks + "/*")
	assert.Empty(t, left)
}

func TestSkillStaysInItsFolder(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"../out", "a/../../out", "", filepath.Join(t.TempDir(), "out")} {
		dir := t.TempDir()
		_, err := agent.WriteSkill(dir, "paint", []api.SkillFile{{Path: "SKILL.md"}, {Path: path}})
		require.Error(t, err, path)
		assert.NoFileExists(t, filepath.Join(dir, "out"))
	}
}
