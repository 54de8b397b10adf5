package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/intray/intray/server/api"
)

// developer is the least access level that may push.
const developer = 30

type gitLab struct {
	client

	repo string
}

type mergeRequest struct {
	IID        int
	State, SHA string
	URL        string `json:"web_url"`
	Source     int    `json:"source_project_id"`
	Target     int    `json:"target_project_id"`
	Merged     string `json:"merge_commit_sha"`
	Squashed   string `json:"squash_commit_sha"`
	Conflicts  bool   `json:"has_conflicts"`
	Merging    bool   `json:"merge_when_pipeline_succeeds"`
	Pipeline   struct {
		Status, SHA, Ref string
		URL              string `json:"web_url"`
	} `json:"head_pipeline"`
}

func (g gitLab) at(format string, args ...any) string {
	return "projects/" + url.PathEscape(g.repo) + "/" + fmt.Sprintf(format, args...)
}

func (g gitLab) Find(ctx context.Context, branch string) (api.PullRequest, error) {
	var requests []mergeRequest
	err := g.call(ctx, http.MethodGet, g.at("merge_requests?state=opened&source_branch=%s", url.QueryEscape(branch)), nil, &requests)
	for _, request := range requests {
		if request.Source == request.Target { // a fork can have a branch of the same name
			return api.PullRequest{URL: request.URL, Number: request.IID}, nil
		}
	}
	return api.PullRequest{}, err
}

func (g gitLab) Put(ctx context.Context, number int, draft Draft) (api.PullRequest, error) {
	method, endpoint := http.MethodPut, g.at("merge_requests/%d", number)
	body := object{"title": draft.title(), "description": draft.body(), "target_branch": draft.Base}
	if number == 0 {
		method, endpoint, body["source_branch"] = http.MethodPost, g.at("merge_requests"), draft.Branch
	}
	var request mergeRequest
	err := g.call(ctx, method, endpoint, body, &request)
	return api.PullRequest{URL: request.URL, Number: request.IID}, err
}

// Merge sends both names of auto-merge, which GitLab 17.11 changed.
func (g gitLab) Merge(ctx context.Context, number int, commit string) error {
	return g.call(ctx, http.MethodPut, g.at("merge_requests/%d/merge", number), object{"sha": commit, "auto_merge": true, "merge_when_pipeline_succeeds": true}, nil)
}

func (g gitLab) Hold(ctx context.Context, number int) error {
	return g.call(ctx, http.MethodPost, g.at("merge_requests/%d/cancel_merge_when_pipeline_succeeds", number), nil, nil)
}

func (g gitLab) Read(ctx context.Context, number int) (api.PullReport, error) {
	var request mergeRequest
	if err := g.call(ctx, http.MethodGet, g.at("merge_requests/%d", number), nil, &request); err != nil {
		return api.PullReport{}, err
	}
	state := api.PullReport{Number: number, State: api.PullOpen, Head: request.SHA, Conflict: request.Conflicts}
	switch request.State {
	case "merged":
		state.State, state.Landed = api.PullMerged, cmp.Or(request.Merged, request.Squashed, request.SHA)
	case "closed":
		state.State = api.PullClosed
	default:
		state.AutoMerge = request.Merging
	}
	failed, err := g.failed(ctx, request)
	if err != nil {
		return state, err
	}
	if failed {
		state.Failed = []api.FailedCheck{{Name: "pipeline", Output: request.Pipeline.URL}}
	}
	err = g.readNotes(ctx, &state)
	return state, err
}

// failed reports whether the head's pipeline has. A merged results pipeline runs on a commit that has the head as a parent.
func (g gitLab) failed(ctx context.Context, request mergeRequest) (bool, error) {
	pipeline := request.Pipeline
	if pipeline.Status != "failed" {
		return false, nil
	}
	if pipeline.Ref != fmt.Sprintf("refs/merge-requests/%d/merge", request.IID) {
		return pipeline.SHA == request.SHA, nil
	}
	var result struct {
		Parents []string `json:"parent_ids"`
	}
	err := g.call(ctx, http.MethodGet, g.at("repository/commits/%s", url.PathEscape(pipeline.SHA)), nil, &result)
	return slices.Contains(result.Parents, request.SHA), err
}

func (g gitLab) readNotes(ctx context.Context, state *api.PullReport) error {
	var notes []struct {
		ID     int
		Body   string
		System bool
		Author struct {
			ID       int
			Username string
		}
		Position struct {
			Path string `json:"new_path"`
			Line int    `json:"new_line"`
		}
	}
	if err := g.call(ctx, http.MethodGet, g.at("merge_requests/%d/notes?sort=desc&per_page=%d", state.Number, maxEntries), nil, &notes); err != nil || len(notes) == 0 {
		return err
	}
	authors := url.Values{"per_page": {strconv.Itoa(maxEntries)}}
	for _, note := range notes {
		authors.Add("user_ids[]", strconv.Itoa(note.Author.ID))
	}
	type member struct {
		ID    int
		Level int `json:"access_level"`
	}
	var members []member
	err := g.call(ctx, http.MethodGet, g.at("members/all?%s", authors.Encode()), nil, &members)
	for _, note := range slices.Backward(notes) {
		if !note.System && slices.ContainsFunc(members, func(m member) bool { return m.ID == note.Author.ID && m.Level >= developer }) {
			addComment(state, api.PullComment{ID: strconv.Itoa(note.ID), Author: note.Author.Username, Path: note.Position.Path, Line: note.Position.Line, Text: note.Body})
		}
	}
	return err
}
