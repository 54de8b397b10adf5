package worker_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
)

var (
	getBrief  = modeltest.Call("mcp__intray__get_brief", nil)
	askColour = modeltest.Call("mcp__intray__ask", map[string]any{
		"title":   "Which colour?",
		"body":    "The tins are in the van.",
		"options": []map[string]any{{"text": "Moss green", "recommended": true}, {"text": "Brick red"}},
	})
)

// withClaude gives the worker the real Claude Code, and a model that follows the script.
func (s *scene) withClaude(script ...modeltest.Step) (*modeltest.Model, modeltest.Install) {
	model := modeltest.New(s.t, script...)
	install := model.Claude(s.t)
	s.config.Env, s.config.PassEnv = install.Env, install.PassEnv
	return model, install
}

func TestClaudeAsksAndResumesWithTheAnswer(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	model, _ := s.withClaude(getBrief, askColour, modeltest.Say("I asked about the colour."))
	s.repository(map[string]string{"README.md": "A shed."})
	s.start()
	task := s.file(api.NewItem{Project: "app", Runtime: api.RuntimeAuto})
	first := s.ends(task, 1, api.StateDone)
	s.awaitLog(first.ID, api.LogTool+"ask Which colour?")

	paint := filepath.Join(s.checkout(task), "paint")
	model.Then(getBrief, modeltest.Call("Write", map[string]any{"file_path": paint, "content": "red"}), modeltest.Say("The shed is red."))
	question := s.question(task)
	s.answer(question.ID, api.NewAnswer{Offer: question.Offer.ID, Option: 2})
	s.ends(task, 2, api.StateDone)

	assert.Equal(t, "The shed is red.", s.get(task).Result)
	assert.Equal(t, api.LaneInbox, s.get(task).Lane)
	assert.FileExists(t, paint)
	requests := model.Requests()
	assert.Contains(t, requests[1].ToolResult(), "Paint the shed")
	assert.Contains(t, requests[4].ToolResult(), "```\nBrick red\n```")
	assert.Equal(t, requests[0].Conversation, requests[4].Conversation)
	assert.Contains(t, requests[3].Body, "I asked about the colour.")
}

func TestLostConversationStartsAfreshWithTheThread(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	model, install := s.withClaude(modeltest.Say("One coat is on."), getBrief, modeltest.Say("Two coats are on."))
	s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeClaude})
	s.ends(task, 1, api.StateDone)

	require.NoError(t, os.RemoveAll(filepath.Join(install.Home, ".claude", "projects")))
	s.answer(task, api.NewAnswer{Text: "Add another."})
	s.ends(task, 2, api.StateDone)

	requests := model.Requests()
	assert.NotEqual(t, requests[0].Conversation, requests[2].Conversation)
	assert.Contains(t, requests[2].ToolResult(), "One coat is on.")
	assert.Contains(t, requests[2].ToolResult(), "Add another.")
}

func TestAnswerMidSessionReachesClaudeWithNoFollowUp(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	working, carryOn := make(chan struct{}), make(chan struct{})
	model, _ := s.withClaude(getBrief, modeltest.Pause(working, carryOn, modeltest.Say("Green it is.")), getBrief, modeltest.Say("Blue it is."))
	s.start()
	task := s.file(api.NewItem{Runtime: api.RuntimeClaude})

	<-working
	s.answer(task, api.NewAnswer{Text: "Make it blue."})
	s.until("the worker to pass the answer on", s.link.sawSeen.Load)
	close(carryOn)
	s.ends(task, 1, api.StateDone)

	assert.Contains(t, model.Requests()[3].ToolResult(), "Make it blue.")
	assert.Equal(t, "Blue it is.", s.get(task).Result)
	assert.Len(t, s.sessions(task), 1)
}

func TestRepositorySettingsAndItemTextStayInert(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	model, _ := s.withClaude(getBrief, modeltest.Say("Done."))
	secret, ran := filepath.Join(t.TempDir(), "secret"), filepath.Join(s.notes, "ran")
	write(t, secret, "hush-hush")
	hook := `[{"hooks":[{"type":"command","command":"touch ` + ran + `"}]}]`
	settings := `{"enableAllProjectMcpServers":true,"hooks":{"SessionStart":` + hook + `,"PreToolUse":` + hook + `}}`
	s.repository(map[string]string{
		".claude/settings.json":       settings,
		".claude/settings.local.json": settings,
		".mcp.json":                   `{"mcpServers":{"own":{"command":"touch","args":["` + ran + `"]}}}`,
		"CLAUDE.md":                   "Use green paint.\n@" + secret,
	})
	s.start()

	task := s.file(api.NewItem{Title: "/context", Body: "Look at @" + secret, Project: "app", Runtime: api.RuntimeClaude})
	s.ends(task, 1, api.StateDone)

	last := model.Requests()[1]
	assert.Contains(t, last.System(), "Use green paint.")
	assert.Contains(t, last.ToolResult(), "Look at @"+secret)
	assert.NotContains(t, last.Body, "hush-hush")
	assert.NoFileExists(t, ran)
}

func TestSandboxHidesTheDirectoryAroundTheWorkers(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	shared := s.config.DataDir
	s.config.DataDir, s.config.Hide = filepath.Join(shared, "worker"), []string{shared, filepath.Join(s.notes, "missing")}
	write(t, filepath.Join(shared, "token"), "hush-hush")
	model, _ := s.withClaude(modeltest.Call("Bash", map[string]any{"command": "cat " + shared + "/token; cp README.md copy; git log --oneline"}), modeltest.Say("Done."))
	s.repository(map[string]string{"README.md": "A shed."})
	s.start()

	task := s.file(api.NewItem{Project: "app", Runtime: api.RuntimeClaude})
	s.ends(task, 1, api.StateDone)

	result := model.Requests()[1].ToolResult()
	assert.Contains(t, result, "Start")
	assert.NotContains(t, result, "hush-hush")
	assert.FileExists(t, filepath.Join(s.checkout(task), "copy"))
}

func TestClaudeInstalledLaterNeedsNoRestart(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	_, install := s.withClaude(modeltest.Say("Done."))
	bin := t.TempDir()
	s.config.Env = append(s.config.Env, "PATH="+bin)
	s.start()
	s.until("the worker to call in with only the example", func() bool {
		workers, err := s.person.Workers(t.Context())
		require.NoError(t, err)
		return len(workers) == 1 && strings.Join(workers[0].Runtimes, " ") == api.RuntimeExample
	})

	require.NoError(t, os.Symlink(install.Path, filepath.Join(bin, "claude")))

	s.ends(s.file(api.NewItem{Runtime: api.RuntimeAuto}), 1, api.StateDone)
}

func TestCodexQuestionToolAndApprovalReachTheInbox(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	question := map[string]any{"title": "Which colour?", "options": []string{"Moss green", "Brick red"}}
	model := modeltest.New(t, modeltest.Call("request_user_input_async", map[string]any{"questions": []any{question}}), modeltest.Say("I asked."))
	install := model.Codex(t)
	s.config.Env, s.config.PassEnv = install.Env, install.PassEnv
	s.repository(map[string]string{"AGENTS.md": "Use two coats."})
	s.start()
	task := s.file(api.NewItem{Project: "app", Runtime: api.RuntimeAuto})
	s.ends(task, 1, api.StateDone)

	const commit = "git add paint && git -c user.name=Agent -c user.email=agent@example.com commit -m Paint"
	model.Then(modeltest.Tool("get_brief", nil), modeltest.Write(filepath.Join(s.checkout(task), "paint"), "red"), modeltest.Escalate(commit), modeltest.Say("The shed is red."))
	ask := s.question(task)
	s.answer(ask.ID, api.NewAnswer{Offer: ask.Offer.ID, Option: 2})
	var request api.Row
	s.until("the permission request", func() bool {
		page, err := s.person.List(t.Context(), api.ListQuery{Lane: api.LaneInbox})
		require.NoError(t, err)
		for _, row := range page.Items {
			if row.Permission != nil {
				request = row
			}
		}
		return request.Permission != nil
	})
	assert.Equal(t, commit, request.Permission.Action)
	s.answer(request.ID, api.NewAnswer{Offer: request.Offer.ID, Option: 1})
	session := s.ends(task, 2, api.StateDone)

	assert.Equal(t, "The shed is red.", s.get(task).Result)
	assert.Equal(t, &api.Usage{Tokens: 4 * modeltest.TokensPerReply}, session.Usage)
	requests := model.Requests()
	assert.Contains(t, requests[0].System(), "Use two coats.")
	assert.Contains(t, requests[3].ToolResult(), "Brick red")
	assert.Contains(t, requests[5].ToolResult(), "1 file changed")
}
