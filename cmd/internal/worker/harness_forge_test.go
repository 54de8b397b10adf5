package worker_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type object = map[string]any

// forge stands in for GitHub or GitLab, with one repository and one pull request.
type forge struct {
	*scene

	remote, address string

	mu   sync.Mutex
	pull pull
}

type pull struct {
	opened              int
	branch, title, body string
	failing             string // the commit whose check has failed
	comments            []comment
	auto                string // the commit for which auto-merge is on
	landed              string
}

type comment struct {
	text     string
	outsider bool
}

// withForge serves the repository over HTTP, and its pull requests to gh or glab.
func (s *scene) withForge(program string) *forge {
	f := &forge{scene: s, remote: s.bare(shed)}
	routes := http.NewServeMux()
	routes.Handle("/team/", &cgi.Handler{
		Path: filepath.Join(s.sh("/", "git --exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + filepath.Dir(filepath.Dir(f.remote)), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=worker"},
	})
	routes.Handle("/api/", f)
	host := httptest.NewServer(routes)
	s.t.Cleanup(host.Close)
	f.address = host.URL + "/team/app.git"
	s.config.AllowRepos, s.config.Forges = []string{host.URL}, map[string]string{"127.0.0.1": program}

	dir, err := os.MkdirTemp("", "forge") // a socket's path must be short
	require.NoError(s.t, err)
	s.t.Cleanup(func() { assert.NoError(s.t, os.RemoveAll(dir)) })
	s.config.Env = append(s.config.Env, "PATH="+dir+":/usr/bin:/bin", "GH_CONFIG_DIR="+dir, "GH_ENTERPRISE_TOKEN=made-up", promptExit, "GITLAB_API="+host.URL+"/api/v4/")
	path := s.intray().Path
	if program == "gh" {
		path, err = exec.LookPath("gh")
		require.NoError(s.t, err)
		socket, err := net.Listen("unix", filepath.Join(dir, "socket"))
		require.NoError(s.t, err)
		go host.Config.Serve(socket) //nolint:errcheck // it ends when the socket is closed
		s.t.Cleanup(func() { assert.NoError(s.t, socket.Close()) })
		write(s.t, filepath.Join(dir, "config.yml"), "http_unix_socket: "+socket.Addr().String()+"\n")
	}
	require.NoError(s.t, os.Symlink(path, filepath.Join(dir, program)))
	return f
}

// scriptedGlab is glab api, which prints the reply and fails if that is a refusal.
func scriptedGlab() {
	var body io.Reader
	if slices.Contains(os.Args, "--input=-") {
		body = os.Stdin
	}
	request, err := http.NewRequest(strings.TrimPrefix(os.Args[3], "--method="), os.Getenv("GITLAB_API")+os.Args[4], body)
	if err != nil {
		log.Fatal(err)
	}
	reply, err := http.DefaultClient.Do(request) //nolint:bodyclose // the process ends
	if err != nil {
		log.Fatal(err)
	}
	if _, err := io.Copy(os.Stdout, reply.Body); err != nil || reply.StatusCode >= http.StatusBadRequest {
		log.Fatal("glab: ", reply.Status, err)
	}
	os.Exit(0)
}

// with gives the pull request as change leaves it.
func (f *forge) with(change func(*pull)) pull {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.pull)
	return f.pull
}

func (f *forge) now() pull { return f.with(func(*pull) {}) }

func (f *forge) head(branch string) string {
	output, _ := exec.Command("git", "-C", f.remote, "rev-parse", "--verify", "--quiet", branch).Output() // there may be none yet
	return strings.TrimSpace(string(output))
}

func (f *forge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var in struct {
		Title, Body, Description, Head, SHA, Query string

		Source    string `json:"source_branch"`
		Variables struct {
			Input struct{ ExpectedHeadOid string }
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&in) // most calls have no body
	w.Header().Set("Content-Type", "application/json")
	f.with(func(p *pull) {
		head := f.head(p.branch)
		var reply any = object{"number": 7, "iid": 7, "html_url": "https://forge.example.com/7", "web_url": "https://forge.example.com/7"}
		route := r.Method + " " + strings.NewReplacer("/api/v3/repos/team/app/", "", "/api/v4/projects/team%2Fapp/", "", "/api/", "").Replace(r.URL.EscapedPath())
		if _, mutation, is := strings.Cut(in.Query, "Input!) { "); is {
			route, _, _ = strings.Cut(mutation, "(")
		}
		switch route {
		case "GET pulls", "GET merge_requests":
			reply = []any{reply}[:p.opened]
		case "POST pulls", "POST merge_requests":
			p.opened, p.branch = p.opened+1, in.Head+in.Source
			fallthrough
		case "PATCH pulls/7", "PUT merge_requests/7":
			p.title, p.body = in.Title, in.Body+in.Description
		case "enablePullRequestAutoMerge", "PUT merge_requests/7/merge":
			p.auto = in.Variables.Input.ExpectedHeadOid + in.SHA
		case "disablePullRequestAutoMerge", "POST merge_requests/7/cancel_merge_when_pipeline_succeeds":
			p.auto = ""
		case "POST graphql":
			reply = object{"data": object{"repository": object{"mergeCommitAllowed": true, "pullRequest": p.forGitHub(head)}}}
		case "GET merge_requests/7":
			reply = object{
				"state": either(p.landed != "", "merged", "opened"), "sha": head, "merge_commit_sha": p.landed, "merge_when_pipeline_succeeds": p.auto != "",
				"head_pipeline": object{"sha": head, "status": either(p.failing == head, "failed", "running"), "web_url": "https://ci.example.com/lint"},
			}
		case "GET merge_requests/7/notes":
			notes := []object{}
			for i, c := range slices.Backward(p.comments) {
				notes = append(notes, object{"id": i, "body": c.text, "author": object{"id": either(c.outsider, 2, 1), "username": "reviewer"}})
			}
			reply = notes
		case "GET members/all":
			reply = []object{{"id": 1, "access_level": 30}, {"id": 2, "access_level": 10}}
		default:
			f.t.Errorf("the forge has no %s", route)
		}
		assert.NoError(f.t, json.NewEncoder(w).Encode(reply))
	})
}

func (p *pull) forGitHub(head string) object {
	nodes := func(all ...any) object { return object{"nodes": all} }
	var comments []any
	for i, c := range p.comments {
		comments = append(comments, object{
			"id": fmt.Sprint(i), "body": c.text, "path": "paint", "line": 1,
			"author": object{"login": "reviewer"}, "authorAssociation": either(c.outsider, "CONTRIBUTOR", "COLLABORATOR"),
		})
	}
	check := object{"name": "lint", "conclusion": either(p.failing == head, "FAILURE", nil), "detailsUrl": "https://ci.example.com/lint"}
	return object{
		"id": "PR_7", "state": either(p.landed != "", "MERGED", "OPEN"), "headRefOid": head, "mergeStateStatus": "BLOCKED",
		"mergeCommit": either(p.landed != "", object{"oid": p.landed}, nil), "autoMergeRequest": either(p.auto != "", object{}, nil),
		"commits": nodes(object{"commit": object{"statusCheckRollup": object{"contexts": nodes(check)}}}),
		"reviews": nodes(object{"state": "COMMENTED", "comments": nodes(comments...)}),
	}
}

func either(first bool, a, b any) any {
	if first {
		return a
	}
	return b
}
