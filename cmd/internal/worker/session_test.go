package worker_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/cmd/internal/worker"
	"github.com/intray/intray/server/api"
)

func TestOnlyTheSilentAgentIsStopped(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`if grep -q gate; then note slow; until [ -e "$notes/finish" ]; do echo . >&2; sleep 0.2; done; else echo "Opening the tin" >&2; await never; fi`)
	s.config.Slots, s.config.Idle = 2, 4*time.Second
	s.start()
	slow := s.file(api.NewItem{Title: "Paint the gate"})
	s.awaitNote("slow")
	silent := s.file(api.NewItem{})

	assert.Equal(t, "The agent was silent for 4 seconds, so it was stopped. Its last action: Opening the tin", s.ends(silent, 1, api.StateStopped).Cause)
	assert.Equal(t, api.LaneInbox, s.get(silent).Lane)
	s.note("finish")
	s.ends(slow, 1, api.StateDone)
}

func TestUnansweredPermissionParksAndALaterYesResumes(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	touch := modeltest.Shell("touch painted")
	model, _ := s.withClaude(touch, touch, modeltest.Say("Painted."))
	s.script("echo Meanwhile.")
	_, err := s.person.CreateProject(t.Context(), api.Project{Slug: "app", Permit: "ask", Model: "claude-haiku-4-5"})
	require.NoError(t, err)
	s.config.Permit, s.config.ParkAfter = worker.PermitAll, 3*time.Second
	s.start()
	task := s.file(api.NewItem{Project: "app", Runtime: api.RuntimeClaude})

	s.ends(task, 1, api.StateReleased)
	s.ends(s.file(api.NewItem{Title: "Use the one slot"}), 1, api.StateDone)
	assert.NoFileExists(t, filepath.Join(s.checkout(task), "painted"))
	request := s.question(task)
	assert.Equal(t, "touch painted", request.Permission.Action)
	s.answer(request.ID, api.NewAnswer{Offer: request.Offer.ID, Option: 1})

	usage := s.ends(task, 2, api.StateDone).Usage
	assert.FileExists(t, filepath.Join(s.checkout(task), "painted"))
	assert.Contains(t, model.Requests()[0].Body, `"model":"claude-haiku-4-5`)
	require.NotNil(t, usage)
	assert.Positive(t, usage.Tokens)
}

func TestProjectCannotWidenThePermitAndErrorsDeny(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.withClaude(modeltest.Shell("touch painted"), modeltest.Say("I wasn't allowed."))
	_, err := s.person.CreateProject(t.Context(), api.Project{Slug: "app", Permit: "all"})
	require.NoError(t, err)
	s.config.Permit = worker.PermitAsk
	s.link.broken.Store(new(func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/permissions") }))
	s.start()
	task := s.file(api.NewItem{Project: "app", Runtime: api.RuntimeClaude})

	s.ends(task, 1, api.StateDone)

	assert.NoFileExists(t, filepath.Join(s.checkout(task), "painted"))
}

func TestTokenCapStopsARunningSession(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.withClaude(modeltest.Shell("touch painted"), modeltest.Pause(make(chan struct{}), nil, modeltest.Say("Too late.")))
	require.NoError(t, s.person.SetCaps(t.Context(), api.Caps{Task: api.Amounts{Tokens: 1}}))
	s.config.Permit = worker.PermitAll
	s.start()

	s.ends(s.file(api.NewItem{Runtime: api.RuntimeClaude}), 1, api.StateStopped)
}

func TestFilesReachTheAgentAndComeBack(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`cd "$INTRAY_ATTACHMENTS"; note first "$(find . -type f)"; until [ -e late.txt ]; do sleep 0.05; done; note second "$(cat late.txt; ls)"
		cd "$INTRAY_ARTIFACTS"; mkdir -p shots; echo green >shots/after.txt; ln -sf "$notes/first" link; ln -sfn "$notes" linked; mkfifo pipe
		head -c 26214401 /dev/zero >huge; echo Painted.`)
	task := s.file(api.NewItem{})
	teammate := s.server.Person("member@example.com", s.person.Workspace, auth.RoleMember)
	attach := func(by *api.Client, name string) {
		_, err := by.Upload(t.Context(), task, name, strings.NewReader(name+" "), int64(len(name)+1))
		require.NoError(t, err)
	}
	attach(s.person, "plans/shed.txt")
	attach(teammate, "late.txt")
	attach(teammate, "unvetted.txt")
	s.start()

	assert.Equal(t, "./plans/shed.txt", s.awaitNote("first"))
	s.answer(task, api.NewAnswer{Text: "See late.txt."})
	assert.Equal(t, "late.txt late.txt\nplans", s.awaitNote("second"))

	s.awaitLog(s.ends(task, 1, api.StateDone).ID, `The artifact "huge" was not uploaded. It is larger than 25 MiB.`)
	files, err := s.person.Files(t.Context(), task)
	require.NoError(t, err)
	require.Len(t, files, 4)
	assert.Equal(t, "shots/after.txt", files[3].Name)
}

func TestMachineIsKeptAwakeOnlyDuringASession(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.script(`await awake; echo Painted.`)
	awake := filepath.Join(s.notes, "awake")
	s.config.Inhibitor = []string{"/bin/sh", "-c", `touch "$0"; cat; rm "$0"`, awake}
	s.start()

	s.ends(s.file(api.NewItem{}), 1, api.StateDone)

	s.until("the machine to be let sleep", func() bool { _, err := os.Stat(awake); return err != nil })
}
