package accesstest

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func init() {
	things["diff"] = func(n *tenant) string {
		commit, patch := strings.Repeat("d", 40), "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1 @@\n+"+n.slug+"\n"
		in := api.DiffUpload{Base: commit, Commit: commit, Size: int64(len(patch))}
		require.NoError(n.t, n.clients["worker"].PutDiff(n.t.Context(), n.claim.ID, in, strings.NewReader(patch)))
		return commit
	}
}
