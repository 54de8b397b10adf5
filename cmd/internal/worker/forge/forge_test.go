package forge_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/forge"
	"github.com/intray/intray/server/api"
)

// scripted gives a forge whose program replies by these cases of a shell, on the
// endpoint, and a function that gives what the program has been sent since it was last called.
func scripted(t *testing.T, program, cases string) (forge.Forge, func() string) {
	dir := t.TempDir()
	sent := filepath.Join(dir, "sent")
	script := "#!/bin/sh\n{ env; cat; } >>'" + sent + "'\ncase $4 in\n" + cases + "\nesac\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700))
	host, err := forge.For("forge.example.com", "team/app", map[string]string{"forge.example.com": program}, []string{"PATH=" + dir + ":/usr/bin:/bin"})
	require.NoError(t, err)
	return host, func() string {
		text, err := os.ReadFile(sent)
		require.NoError(t, err)
		require.NoError(t, os.Remove(sent))
		return string(text)
	}
}

// These tests don't run in parallel: a script can't start while another test's fork holds it open.

func TestGitHubsMergeQueue(t *testing.T) {
	gitHub := func(fields string) (forge.Forge, func() string) {
		return scripted(t, "gh", `graphql) echo '{"data": {"repository": {"pullRequest":
			{"id": "PR_7", "state": "OPEN", "headRefOid": "head", "mergeStateStatus": "CLEAN", `+fields+`}}}}';;`)
	}
	for queue, mutation := range map[string]string{"false": "mergePullRequest(", "true": "enablePullRequestAutoMerge("} {
		host, sent := gitHub(`"isMergeQueueEnabled": ` + queue)
		require.NoError(t, host.Merge(t.Context(), 7, "head"))
		assert.Contains(t, sent(), mutation)
	}

	host, sent := gitHub(`"isMergeQueueEnabled": true, "isInMergeQueue": true`)
	state, err := host.Read(t.Context(), 7)
	require.NoError(t, err)
	assert.True(t, state.AutoMerge)
	assert.Contains(t, sent(), "isMergeQueueEnabled isInMergeQueue")
	require.NoError(t, host.Merge(t.Context(), 7, "head"))
	assert.NotContains(t, sent(), "mutation")
	require.NoError(t, forge.HoldUnless(t.Context(), host, 7, "another"))
	assert.Regexp(t, `dequeuePullRequest\(.*"input":\{"id":"PR_7"\}`, sent())
}

func TestGitLabsPipelineOnTheMergedResult(t *testing.T) {
	for source, want := range map[string][]api.FailedCheck{"head": {{Name: "pipeline", Output: "https://ci.example.com/1"}}, "earlier": nil} {
		host, sent := scripted(t, "glab", strings.ReplaceAll(`
			*/merge_requests/7) echo '{"iid": 7, "state": "opened", "sha": "head", "head_pipeline":
				{"status": "failed", "sha": "result", "ref": "refs/merge-requests/7/merge", "web_url": "https://ci.example.com/1"}}';;
			*/repository/commits/result) echo '{"parent_ids": ["base", "SOURCE"]}';;
			*/notes*) echo '[]';;`, "SOURCE", source))
		state, err := host.Read(t.Context(), 7)
		require.NoError(t, err)
		assert.Equal(t, want, state.Failed, source)
		assert.Contains(t, sent(), "GLAB_CHECK_UPDATE=false")
	}
}
