package forge

import (
	"context"
	"net/http"
	"strings"
	"time"
)

// gitHubQuery reads all that is watched in one call, to spare the owner's rate limit.
const gitHubQuery = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    mergeCommitAllowed squashMergeAllowed
    pullRequest(number: $number) {
      id state headRefOid mergeable mergeStateStatus mergeCommit { oid } autoMergeRequest { enabledAt }
      isMergeQueueEnabled isInMergeQueue
      commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { nodes {
        ... on CheckRun { name conclusion detailsUrl summary }
        ... on StatusContext { context state targetUrl }
      } } } } } }
      comments(last: 100) { nodes { ...said } }
      reviews(last: 50) { nodes { ...said state comments(last: 100) { nodes { ...said path line } } } }
    }
  }
}
fragment said on Comment { id body createdAt authorAssociation author { login } }`

type nodes[T any] struct{ Nodes []T }

type gitHubRepo struct {
	MergeCommitAllowed, SquashMergeAllowed bool

	PullRequest struct {
		ID, State, HeadRefOid, Mergeable, MergeStateStatus string
		IsMergeQueueEnabled, IsInMergeQueue                bool

		MergeCommit      struct{ Oid string }
		AutoMergeRequest *struct{}
		Comments         nodes[gitHubComment]
		Reviews          nodes[gitHubReview]
		Commits          nodes[struct {
			Commit struct {
				StatusCheckRollup struct{ Contexts nodes[gitHubCheck] }
			}
		}]
	}
}

type gitHubCheck struct {
	Name, Conclusion, DetailsURL, Summary string // of a check run
	Context, State, TargetURL             string // of a commit status
}

type gitHubComment struct {
	ID, Body, AuthorAssociation, Path string

	Line      int
	CreatedAt time.Time
	Author    struct{ Login string }
}

type gitHubReview struct {
	gitHubComment

	State    string
	Comments nodes[gitHubComment]
}

func (g gitHub) look(ctx context.Context, number int) (gitHubRepo, error) {
	owner, name, _ := strings.Cut(g.repo, "/")
	var reply struct {
		Data struct{ Repository gitHubRepo }
	}
	err := g.call(ctx, http.MethodPost, "graphql", object{"query": gitHubQuery, "variables": object{"owner": owner, "name": name, "number": number}}, &reply)
	return reply.Data.Repository, err
}
