package worker_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// asPerson gives a command of the real program, with the person's token.
func (s *scene) asPerson(args ...string) *exec.Cmd {
	cmd := s.intray(args...)
	cmd.Env = append(cmd.Env, promptExit, "INTRAY_URL="+s.person.URL, "INTRAY_TOKEN="+s.person.Token, "PATH="+s.notes+":/usr/bin:/bin")
	return cmd
}

// typed runs such a command, and gives its standard output.
func (s *scene) typed(args ...string) string {
	s.t.Helper()
	var said strings.Builder
	cmd := s.asPerson(args...)
	cmd.Stderr = &said
	output, err := cmd.Output()
	require.NoError(s.t, err, said.String())
	return strings.TrimSpace(string(output))
}

func TestPersonTakesOverAndGivesBackWithoutLosingAnything(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.project(api.Project{Repo: s.bare(map[string]string{".gitignore": "local\n"})})
	s.script(`case $(cat) in
*"Your turn"*) git log --format=%s -1; echo $(cat coat door gate) ;;
*"Go on"*) echo second >coat; echo theirs >local; git add -f local; note working; await never ;;
*) echo first >coat; echo Primed. ;;
esac`)
	s.program(filepath.Join(s.notes, "claude"), `note opened "$(pwd) $(cat "$(pwd).thread.md")"`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})
	s.result(task)

	dir := s.typed("checkout", task)
	assert.Equal(t, "first", s.sh(dir, "cat coat; echo oak >door; echo mine >local"))
	assert.Equal(t, dir, s.typed("checkout", task))
	s.answer(task, api.NewAnswer{Text: "Go on."})
	s.awaitNote("working")
	for _, command := range []string{"take", "give"} {
		output, err := s.asPerson(command, task).CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(output), "--replace")
	}
	assert.Equal(t, "first oak mine", s.sh(dir, "echo $(cat coat door local)"))

	output, err := s.asPerson("take", task, "--replace").CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Regexp(t, `(?s)^/.*`+task+` Paint the shed.*Primed`, s.awaitNote("opened"))
	assert.Equal(t, "second mine", s.sh(dir, "echo $(cat coat "+dir+".kept/*/local)"))
	_, kept, _ := strings.Cut(string(output), "git merge ")
	s.sh(dir, "git checkout "+strings.Fields(kept)[0]+" -- door; git commit -qm 'Hang the door'; echo iron >gate")
	assert.Contains(t, s.typed("give", task, "--text", "Your turn."), "with your changes")

	s.until("the agent's turn", func() bool { return strings.Contains(s.get(task).Result, "door") })
	assert.Equal(t, "Hang the door\nsecond oak iron", s.get(task).Result)
}

func TestGivingBackLeavesOutTheProjectsListedFiles(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.project(api.Project{Repo: s.bare(shed)})
	s.script(`echo Primed.`)
	s.program(filepath.Join(s.notes, "claude"), `:`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})
	s.result(task)
	_, err := s.person.PatchProject(t.Context(), "app", api.ProjectPatch{Copy: &[]string{".env"}})
	require.NoError(t, err)

	s.typed("take", task)
	dir := s.typed("checkout", task)
	s.sh(dir, "echo secret >.env; echo oak >door; git add .; git commit -qm 'Hang the door'")
	s.typed("give", task)

	checkpoint, err := s.person.TaskCheckpoint(t.Context(), task)
	require.NoError(t, err)
	assert.Equal(t, "README.md door", s.sh(dir, "echo $(git ls-tree --name-only "+checkpoint.Commit+")"))
}
