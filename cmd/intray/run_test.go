package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func exitCode(t *testing.T, err error) int {
	t.Helper()
	var exit *exec.ExitError
	require.ErrorAs(t, err, &exit)
	return exit.ExitCode()
}

func TestRunPrintsTheResultOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--slots", "4",
		"--command", "review="+m.script(`grep -o 'piped line'; printf '\342\200\256read\n' >&2; printf '\033]0;x\a'`),
		"--command", "ask="+m.script(`grep -q 'Two spa''ces' && echo Indented. || intray add --kind question --body "" --option Tabs --option "Two spaces" "How?" >&2`),
		"--command", "unsure="+m.script(`intray add --kind question --body "" "Go on?" >&2`),
		"--command", "slow="+m.script("echo begun >&2; sleep 600"))
	m.run("agent", "add", "reviewer", "--runtime", "review")

	stdout, stderr, err := m.try("+ piped line\n", "run", "reviewer", "Review this")
	require.NoError(t, err, stderr)
	assert.Equal(t, "piped line\n�]0;x�", stdout)
	assert.Empty(t, stderr, "progress is for terminals")
	reviewed := runJSON[api.Page](m, "ls").Items[0].ID
	assert.Contains(t, m.run("logs", reviewed), "�read")
	m.run("close", reviewed)
	assert.Equal(t, stdout, m.run("wait", reviewed), "closing a finished task doesn't fail it")

	stdout, stderr, err = m.try("", "run", "-", "Format\nall of it", "--runtime", "ask", "--unattended", "--json")
	assert.Equal(t, 3, exitCode(t, err))
	assert.Contains(t, stderr, "2. Two spaces")
	var task api.Item
	require.NoError(t, json.Unmarshal([]byte(stdout), &task))
	assert.Equal(t, []string{"Format", "Format\nall of it"}, []string{task.Title, task.Body})
	waiting := m.start("wait", task.ID)
	m.run("answer", waiting.expect(`intray answer (\w+)`)[1], "2")
	require.NoError(t, waiting.wait())
	assert.Contains(t, waiting.printed(), "Indented.")

	slow := m.run("add", "--runtime", "slow", "Take your time")
	following := m.start("logs", "-f", slow)
	following.expect("begun")
	_, stderr, err = m.try("", "wait", slow, "--timeout", "1ms")
	assert.Equal(t, 124, exitCode(t, err))
	assert.Contains(t, stderr, "carries on")
	m.run("stop", slow)
	require.NoError(t, following.wait())
	assert.Equal(t, 1, strings.Count(following.printed(), "begun"))
	assert.Contains(t, m.refuse("wait", slow), "stopped without finishing")
	m.run("close", slow)
	assert.Contains(t, m.refuse("wait", slow), "before it was finished")

	interrupted := m.start("run", "-", "Linger", "--runtime", "unsure")
	interrupted.expect(`intray answer`)
	require.NoError(t, interrupted.cmd.Process.Signal(syscall.SIGINT))
	assert.Equal(t, 130, exitCode(t, interrupted.wait()))
	assert.Contains(t, interrupted.printed(), "carries on")

	m.run("agent", "set", "reviewer", "--runtime", "slow", "--timeout", "1s")
	_, stderr, err = m.try("", "run", "reviewer", "Hang")
	assert.Equal(t, 1, exitCode(t, err))
	assert.Contains(t, stderr, "failed")
}

func TestFollowingGoesOnThroughARestartOnAnotherPort(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve("--no-worker")
	ask := func(title string) string { return m.run("add", "--kind", "question", title) }
	first := ask("First?")
	task := m.run("add", "--runtime", "echo", "--later", "--option", "Go on", "Later")
	m.run("retry", task)
	m.run("stop", task)
	watching, waiting := m.start("watch", "--json"), m.start("wait", task)
	watching.expect("First")
	waiting.expect("intray answer")

	server.interrupt()
	m.serve("--command", "echo="+m.script("echo Done."))
	ask("Second?")
	m.run("answer", task, "go on")
	m.run("answer", first, "yes")
	watching.expect(`"lane":"done","title":"First`)
	watching.interrupt()

	seen := map[string][]api.Lane{}
	for line := range strings.Lines(watching.printed()) {
		var change api.Change
		require.NoError(t, json.Unmarshal([]byte(line), &change), line)
		seen[change.Item.Title] = append(seen[change.Item.Title], change.Item.Lane)
	}
	assert.Equal(t, []api.Lane{api.LaneInbox, api.LaneDone}, seen["First?"])
	assert.Equal(t, []api.Lane{api.LaneInbox}, seen["Second?"])
	require.NoError(t, waiting.wait())
	assert.Contains(t, waiting.printed(), "Done.")
	m.start("watch", "--lane", "all", "--after", "0").expect("First")
}

func TestDiffIsAPatchThatGitApplies(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--command", "edit="+m.script(`if [ -e new ]; then sed -i 's/^3$/three/' count; rm added; echo Revised.; exit; fi
		sed -i 's/^2$/two/;/^19$/d' count; mv old new; rm gone; printf 'no end' >added; chmod +x added; echo Edited.`))
	repo := t.TempDir()
	sh := func(script, input string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir, cmd.Env, cmd.Stdin = repo, m.env, strings.NewReader(input)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, string(output))
		return string(output)
	}
	sh(`git init -qb main; seq 20 >count; seq 50 60 >old; echo bye >gone; git add .; git -c user.name=Owner -c user.email=owner@example.com commit -qm First`, "")
	m.run("project", "add", "app", "--repo", repo, "--runtime", "edit")

	id := runJSON[api.Item](m, "run", "-", "Edit", "--project", "app").ID
	assert.Regexp(t, `count +\+1 +-2`, m.run("diff", id, "--stat"))
	assert.Equal(t, "A  added\nM  count\nD  gone\nR  old -> new\n", sh("git apply --index; git status --short", m.run("diff", id)+"\n"))
	added, err := os.ReadFile(filepath.Join(repo, "added"))
	require.NoError(t, err)
	assert.Equal(t, "no end", string(added))

	assert.Equal(t, m.run("diff", id), m.run("diff", id, "--new"), "all is new at the first look")
	m.run("answer", id, "Again")
	m.run("wait", id)
	for range 2 {
		news := m.run("diff", id, "--new")
		assert.Contains(t, news, "\n two\n-3\n+three\n")
		assert.Contains(t, news, "b/added\nThe task no longer changes this file")
		assert.NotContains(t, news, "gone")
	}
	assert.Contains(t, m.run("diff", id), "gone")
}
