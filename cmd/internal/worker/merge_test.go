package worker_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
)

var shed = map[string]string{"README.md": "A shed.\n"}

// fiveTasks is an agent whose "Fence" conflicts with "Roof", and whose "Gate" calls what "Rename" renames.
const fiveTasks = `set -e
swap() { sed "s/$1/$2/g" "$3" >swapped; mv swapped "$3"; }
case $(cat) in
*"task Rename"*) for file in shed*; do swap Colour Paint "$file"; done; git commit -qam Rename ;;
*"task Roof"*) echo "A shed with a roof." >README.md ;;
*"task Door"*) echo oak >door ;;
*"task Fence"*"conflict"*) grep -q '^<<<<<<< task' README.md; echo "A shed with a roof and a fence." >README.md ;;
*"task Fence"*) echo "A shed with a fence." >README.md; git commit -qam Fence ;;
*"task Gate"*Colour*) swap Colour Paint gate*; grep -q Paint shed* ;;
*"task Gate"*) for file in shed*test*; do sed s/Shed/Gate/ "$file" >"gate${file#shed}"; done ;;
esac
offer; echo Done.`

func TestFiveTasksLandOnARealProject(t *testing.T) {
	t.Parallel()
	for tool, c := range map[string]struct {
		api.Project

		files map[string]string
		want  string
	}{
		"go": {
			api.Project{Setup: "go mod verify", Check: "go test -vet=off ./..."},
			map[string]string{
				"go.mod":       "module example.com/shed\n\ngo 1.21\n",
				"shed.go":      "package shed\n\nfunc Colour() string { return \"green\" }\n",
				"shed_test.go": "package shed\n\nimport \"testing\"\n\nfunc TestShed(t *testing.T) {\n\tif Colour() != \"green\" {\n\t\tt.Fail()\n\t}\n}\n",
			},
			"README.md door gate_test.go go.mod shed.go shed_test.go",
		},
		"node": {
			api.Project{Setup: "npm install", Check: "npm test"},
			map[string]string{
				".gitignore":   "node_modules\n",
				".npmrc":       "offline=true\naudit=false\nupdate-notifier=false\npackage-lock=false\n",
				"package.json": `{"private": true, "scripts": {"test": "node --test"}, "dependencies": {"tin": "file:tin"}}`,
				"shed.js":      "exports.Colour = () => require('tin')\n",
				"shed.test.js": "require('node:test')('Shed', () => require('node:assert').equal(require('./shed').Colour(), 'green'))\n",
				"tin/index.js": "module.exports = 'green'\n", "tin/package.json": `{"name": "tin", "version": "1.0.0"}`,
			},
			".gitignore .npmrc README.md door gate.test.js package.json shed.js shed.test.js tin",
		},
	} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, patience)
			program, err := exec.LookPath(tool)
			require.NoError(t, err)
			cache, err := exec.Command("go", "env", "GOCACHE").Output()
			require.NoError(t, err)
			// Go's telemetry would write to the home directory while it is being removed.
			write(t, filepath.Join(s.notes, "go", "telemetry", "mode"), "off")
			s.config.Env = append(s.config.Env, "PATH="+filepath.Dir(program)+":/usr/bin:/bin", "GOCACHE="+strings.TrimSpace(string(cache)), "XDG_CONFIG_HOME="+s.notes)
			s.config.PassEnv, s.config.Slots = []string{"GOCACHE"}, 5
			c.files["README.md"] = "A shed.\n"
			c.Repo = s.bare(c.files)
			s.sh(t.TempDir(), "git clone -q "+c.Repo+" .;"+c.Setup+";"+c.Check) // which also fills Go's cache
			s.project(c.Project)
			s.script(fiveTasks)
			s.start()
			tasks, reviewed := map[string]string{}, map[string]string{}
			for _, name := range []string{"Rename", "Roof", "Door", "Fence", "Gate"} {
				tasks[name] = s.file(api.NewItem{Title: "Do the task " + name, Project: "app"})
			}
			for _, task := range tasks {
				s.offered(task)
			}

			for _, wave := range [][]string{{"Rename", "Roof"}, {"Door", "Fence", "Gate"}} {
				for _, name := range wave {
					reviewed[name] = s.pick(tasks[name])
				}
				for _, name := range wave {
					if cause := map[string]string{"Fence": "conflicts with the base branch in README.md", "Gate": "check command"}[name]; cause != "" {
						s.ends(tasks[name], 2, api.StateFailed)
						assert.Contains(t, s.typed("show", tasks[name]), cause)
						s.ends(tasks[name], 3, api.StateDone)
						reviewed[name] = s.pick(tasks[name])
					}
					s.merged(tasks[name])
				}
			}

			assert.Equal(t, c.want, s.sh(c.Repo, "echo $(git ls-tree --name-only main)"))
			assert.Equal(t, "A shed with a roof and a fence.", s.sh(c.Repo, "git show main:README.md"))
			var unreviewed string
			for name, commit := range reviewed {
				assert.Equal(t, "Intray task "+tasks[name], s.sh(c.Repo, "git merge-base --is-ancestor "+commit+" main; git log -1 --format=%cn "+commit))
				unreviewed += " ^" + commit
			}
			assert.Empty(t, s.sh(c.Repo, "git log --no-merges --oneline main"+unreviewed+"; git log --oneline -G'^<<<<<<<' -m main"))
			assert.Equal(t, "owner@example.com\ntest@example.com", s.sh(c.Repo, "git log --format=%ae main | sort -u"))
			assert.Empty(t, s.files("staging/checkouts/*/*"))
		})
	}
}

func TestOnlyTheReviewedCommitLandsAlsoWhenTheBaseMoves(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	remote := s.bare(shed)
	s.project(api.Project{Repo: remote, Check: s.program(filepath.Join(t.TempDir(), "check"), `echo $(ls) >>"$notes/checked"; note checking; await moved`)})
	s.script(`echo green >paint; offer; echo Painted.`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})
	s.offered(task)
	s.sh(s.checkout(task), "touch late; git add .; git commit -qm Late")

	reviewed := s.pick(task)
	s.awaitNote("checking")
	s.pushTo(remote, "main", "gate")
	s.note("moved")

	assert.Equal(t, s.merged(task)+" "+reviewed, s.sh(remote, "echo $(git rev-parse main main^2)"))
	assert.Equal(t, "README.md gate paint", s.sh(remote, "echo $(git ls-tree --name-only main)"))
	assert.Equal(t, "README.md paint\nREADME.md gate paint\n", s.awaitNote("checked"))
	assert.Equal(t, "Paint the shed\n\nIntray-Item: "+task, s.sh(remote, "git log -1 --format=%B "+reviewed))
}

func TestWorkerKilledMidMergeCausesNoSecondMerge(t *testing.T) {
	t.Parallel()
	s := newScene(t, 2*shortLease)
	remote := s.bare(shed)
	s.project(api.Project{Repo: remote})
	s.script(`echo green >paint; offer; echo Painted.`)
	first := s.spawn()
	task := s.file(api.NewItem{Project: "app"})
	s.offered(task)
	s.pushTo(remote, "main", "gate")
	s.program(filepath.Join(remote, "hooks", "post-receive"), `note pushed; await killed`)
	t.Cleanup(func() { s.note("killed") })

	s.pick(task)
	s.awaitNote("pushed")
	require.NoError(t, first.Kill())
	s.note("killed")
	landed := s.sh(remote, "git rev-parse main")
	s.elsewhere().start()

	assert.Equal(t, landed, s.merged(task))
	assert.Equal(t, landed, s.sh(remote, "git rev-list --merges main"))
}

func TestMergeThatIsStoppedUnheardPushesNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	remote := s.bare(shed)
	s.project(api.Project{Repo: remote, Check: s.program(filepath.Join(t.TempDir(), "check"), `note checking; await stopped; note passed`)})
	s.script(`echo green >paint; offer; echo Painted.`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})
	s.pick(task)
	s.awaitNote("checking")

	s.link.cut(502)
	_, err := s.person.Stop(t.Context(), task)
	require.NoError(t, err)
	s.note("stopped")
	s.awaitNote("passed")
	s.until("the check's checkout to go", func() bool { return len(s.files("staging/checkouts/*/*")) == 0 })
	s.link.mend()
	s.until("the session to end", func() bool { return len(s.files("spool/*")) == 0 })

	assert.Equal(t, "Start", s.sh(remote, "git log --format=%s main"))
}

func TestProtectedBaseIsExplained(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	remote := s.bare(shed)
	rule := s.program(filepath.Join(remote, "hooks", "pre-receive"), `echo Changes need a pull request.; exit 1`)
	s.project(api.Project{Repo: remote})
	s.script(`echo green >paint; offer; echo Painted.`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})

	reviewed := s.pick(task)
	assert.Regexp(t, "main, which may be protected.*Changes need a pull request", s.ends(task, 2, api.StateStopped).Cause)
	require.NoError(t, os.Remove(rule))
	s.pick(task)

	assert.Equal(t, reviewed, s.merged(task))
}

func TestPersonsOwnRepositoryKeepsItsFilesAndRunsNoHook(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	own := t.TempDir()
	s.sh(own, "git clone -q "+s.bare(shed)+" .; git config receive.denyCurrentBranch updateInstead; mkdir -p .git/hooks")
	s.project(api.Project{Repo: own})
	for _, hook := range []string{"pre-receive", "post-receive", "reference-transaction", "push-to-checkout"} {
		s.program(filepath.Join(own, ".git", "hooks", hook), "note hooked")
	}
	s.script(`echo green >paint; offer; echo Painted.`)
	s.start()
	task := s.file(api.NewItem{Project: "app"})

	reviewed := s.pick(task)
	cause := s.ends(task, 2, api.StateStopped).Cause
	assert.NoFileExists(t, filepath.Join(own, "paint"))
	assert.NoFileExists(t, filepath.Join(s.notes, "hooked"))
	assert.Equal(t, "Start", s.sh(own, "git log --format=%s main"))
	s.sh(own, strings.Split(cause, "`")[1])
	s.pick(task)

	assert.Equal(t, reviewed, s.merged(task))
}

func TestRealAgentsResolveAConflictInTheirSandboxAndMerge(t *testing.T) {
	t.Parallel()
	for runtime, c := range map[string]struct {
		install func(*modeltest.Model, testing.TB) modeltest.Install

		commit, subject string
	}{
		api.RuntimeClaude: {(*modeltest.Model).Claude, "; git add README.md; git commit -qm Paint", "Paint"},
		api.RuntimeCodex:  {(*modeltest.Model).Codex, "", "Paint the shed"}, // whose sandbox allows no commit
	} {
		t.Run(runtime, func(t *testing.T) {
			t.Parallel()
			s := newScene(t, patience)
			offer := modeltest.Tool("update_item", map[string]any{"result": "The shed is red.", "options": mergeOptions})
			model := modeltest.New(t, modeltest.Shell("echo port $PORT; echo A red shed. >README.md"+c.commit), offer, modeltest.Say("Done."))
			cli := c.install(model, t)
			s.config.Env, s.config.PassEnv = cli.Env, cli.PassEnv
			remote := s.bare(shed)
			s.project(api.Project{Repo: remote, Check: "grep -q red README.md"})
			s.start()
			task := s.file(api.NewItem{Project: "app", Runtime: runtime})
			s.offered(task)
			s.sh(t.TempDir(), "git clone -q "+remote+" .; echo A tall shed. >README.md; touch gate; git add .; git commit -qm Raise; git push -q")
			model.Then(modeltest.Tool("get_brief", nil), modeltest.Shell("cat README.md; echo A tall red shed. >README.md"+c.commit), offer, modeltest.Say("Done."))

			s.pick(task)
			s.ends(task, 3, api.StateDone)
			reviewed := s.pick(task)

			assert.Equal(t, reviewed, s.merged(task))
			assert.Equal(t, c.subject+", owner@example.com\nA tall red shed.", s.sh(remote, "git log -1 --merges --format='%s, %ae' main; git show main:README.md main:gate"))
			requests := model.Requests()
			assert.Regexp(t, `port \d+`, requests[1].ToolResult())
			assert.Contains(t, requests[4].ToolResult(), "conflicts with the base branch in README.md")
			assert.Contains(t, requests[5].ToolResult(), ">>>>>>> base")
		})
	}
}
