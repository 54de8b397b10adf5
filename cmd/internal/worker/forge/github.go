package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

type gitHub struct {
	client

	repo string
}

type gitHubPull struct {
	Number int
	URL    string `json:"html_url"`
}

func (g gitHub) Find(ctx context.Context, branch string) (api.PullRequest, error) {
	owner, _, _ := strings.Cut(g.repo, "/")
	var pulls []gitHubPull
	if err := g.call(ctx, http.MethodGet, "repos/"+g.repo+"/pulls?state=open&head="+url.QueryEscape(owner+":"+branch), nil, &pulls); err != nil || len(pulls) == 0 {
		return api.PullRequest{}, err
	}
	return api.PullRequest{URL: pulls[0].URL, Number: pulls[0].Number}, nil
}

func (g gitHub) Put(ctx context.Context, number int, draft Draft) (api.PullRequest, error) {
	method, endpoint := http.MethodPatch, fmt.Sprintf("repos/%s/pulls/%d", g.repo, number)
	body := object{"title": draft.title(), "body": draft.body(), "base": draft.Base}
	if number == 0 {
		method, endpoint, body["head"] = http.MethodPost, "repos/"+g.repo+"/pulls", draft.Branch
	}
	var pull gitHubPull
	err := g.call(ctx, method, endpoint, body, &pull)
	return api.PullRequest{URL: pull.URL, Number: pull.Number}, err
}

func (g gitHub) Merge(ctx context.Context, number int, commit string) error {
	repo, err := g.look(ctx, number)
	pull := repo.PullRequest
	if err != nil || pull.IsInMergeQueue && pull.HeadRefOid == commit {
		return err
	}
	input := object{"pullRequestId": pull.ID, "expectedHeadOid": commit, "mergeMethod": "REBASE"}
	if repo.MergeCommitAllowed {
		input["mergeMethod"] = "MERGE"
	} else if repo.SquashMergeAllowed {
		input["mergeMethod"] = "SQUASH"
	}
	// GitHub refuses auto-merge when no rule is left to wait for, unless it leads into a merge queue.
	if !pull.IsMergeQueueEnabled && slices.Contains([]string{"CLEAN", "HAS_HOOKS", "UNSTABLE"}, pull.MergeStateStatus) {
		return g.mutate(ctx, "mergePullRequest", input)
	}
	return g.mutate(ctx, "enablePullRequestAutoMerge", input)
}

func (g gitHub) Hold(ctx context.Context, number int) error {
	repo, err := g.look(ctx, number)
	if err != nil {
		return err
	}
	if repo.PullRequest.IsInMergeQueue {
		return g.mutate(ctx, "dequeuePullRequest", object{"id": repo.PullRequest.ID})
	}
	return g.mutate(ctx, "disablePullRequestAutoMerge", object{"pullRequestId": repo.PullRequest.ID})
}

func (g gitHub) mutate(ctx context.Context, name string, input object) error {
	query := fmt.Sprintf("mutation($input: %s%sInput!) { %s(input: $input) { clientMutationId } }", strings.ToUpper(name[:1]), name[1:], name)
	return g.call(ctx, http.MethodPost, "graphql", object{"query": query, "variables": object{"input": input}}, nil)
}

func (g gitHub) Read(ctx context.Context, number int) (api.PullReport, error) {
	repo, err := g.look(ctx, number)
	pull := repo.PullRequest
	state := api.PullReport{
		Number: number, State: api.PullState(strings.ToLower(pull.State)), Head: pull.HeadRefOid,
		Landed: pull.MergeCommit.Oid, Conflict: pull.Mergeable == "CONFLICTING", AutoMerge: pull.AutoMergeRequest != nil || pull.IsInMergeQueue,
	}
	for _, head := range pull.Commits.Nodes {
		for _, check := range head.Commit.StatusCheckRollup.Contexts.Nodes {
			if slices.Contains([]string{"FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE"}, cmp.Or(check.Conclusion, check.State)) {
				output := strings.TrimSpace(check.DetailsURL + check.TargetURL + "\n" + api.Clip(check.Summary, maxComment))
				state.Failed = append(state.Failed, api.FailedCheck{Name: cmp.Or(check.Name, check.Context), Output: output})
			}
		}
	}
	said := pull.Comments.Nodes
	for _, review := range pull.Reviews.Nodes {
		if review.State == "COMMENTED" || review.State == "CHANGES_REQUESTED" { // an approval asks for nothing
			said = append(said, review.gitHubComment)
		}
		if review.State != "PENDING" {
			said = append(said, review.Comments.Nodes...)
		}
	}
	slices.SortStableFunc(said, func(a, b gitHubComment) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, c := range said {
		if slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, c.AuthorAssociation) {
			addComment(&state, api.PullComment{ID: c.ID, Author: c.Author.Login, Path: c.Path, Line: c.Line, Text: c.Body})
		}
	}
	return state, err
}
