package worker_test

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

// offerCommand is the command of the test binary with which a script offers a merge.
const offerCommand = "offer-merge"

var mergeOptions = []api.Option{{Text: "Merge", Recommended: true, Action: api.ActionMerge}, {Text: "Not yet"}}

func offerMerge() {
	session := api.Client{URL: os.Getenv("INTRAY_URL"), Workspace: os.Getenv("INTRAY_WORKSPACE"), Token: os.Getenv("INTRAY_TOKEN")}
	if _, err := session.Patch(context.Background(), os.Getenv("INTRAY_ITEM"), api.Patch{Options: &mergeOptions}); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// sh runs a person's script, and gives its output.
func (s *scene) sh(dir, script string) string {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=Test -c user.email=test@example.com "$@"; }`+"\n"+script)
	cmd.Dir, cmd.Env = dir, s.config.Env
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, string(output))
	return strings.TrimRight(string(output), "\n")
}

// bare makes a bare repository whose main holds the files.
func (s *scene) bare(files map[string]string) string {
	s.t.Helper()
	dir, remote := s.t.TempDir(), filepath.Join(s.t.TempDir(), "team", "app.git")
	for name, content := range files {
		write(s.t, filepath.Join(dir, name), content)
	}
	s.sh(dir, "git init -qb main; git add .; git commit -qm Start; git clone -q --bare . "+remote+"; mkdir -p "+remote+"/hooks")
	return remote
}

// project adds it as "app", and has the worker's owner agree to its commands.
func (s *scene) project(project api.Project) {
	s.t.Helper()
	project.Slug, s.config.AllowCommands = "app", []string{project.Setup, project.Check, project.Preview}
	_, err := s.person.CreateProject(s.t.Context(), project)
	require.NoError(s.t, err)
}

// pushTo is a teammate's commit of a new file to a branch.
func (s *scene) pushTo(remote, branch, file string) {
	s.t.Helper()
	s.sh(s.t.TempDir(), "git clone -qb "+branch+" "+remote+" .; touch "+file+"; git add .; git commit -qm 'Add "+file+"'; git push -q")
}

// offered waits for the task to offer a merge.
func (s *scene) offered(task string) (item api.Item) {
	s.t.Helper()
	s.until("the offer of a merge", func() bool {
		item = s.get(task)
		return item.Session == "" && item.Offer != nil && item.Offer.Commit != ""
	})
	return item
}

// pick waits for that offer, picks the merge and gives the commit that was reviewed.
func (s *scene) pick(task string) string {
	s.t.Helper()
	offer := s.offered(task).Offer
	for i, option := range offer.Options {
		if option.Action == api.ActionMerge {
			s.answer(task, api.NewAnswer{Offer: offer.ID, Option: i + 1})
		}
	}
	return offer.Commit
}

// merged waits for a merge to close the task, and gives the commit with which it landed.
func (s *scene) merged(task string) string {
	s.t.Helper()
	s.until("the merge", func() bool { return s.get(task).Merged != "" })
	require.Equal(s.t, api.LaneDone, s.get(task).Lane)
	return s.get(task).Merged
}
