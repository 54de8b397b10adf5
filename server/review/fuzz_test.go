package review

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func FuzzADiffIsRefusedOrCanBeStored(f *testing.F) {
	f.Add("diff --git a/a b/a\nindex 1111111..2222222 100644\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@ f\n same\n-old\n+new\x00\n\\ No newline at end of file\n")
	f.Add("diff --git a/a \"b/\\n\"\nsimilarity index 100%\nrename from a\nrename to \"\\n\"\ndiff --git a/b b/b\nnew file mode 100644\nBinary files /dev/null and b/b differ\n")
	f.Fuzz(func(t *testing.T, patch string) {
		files, _, err := parse(strings.NewReader(patch))
		if err != nil {
			require.Equal(t, 422, api.StatusOf(err))
		}
		for _, file := range files {
			names := file.Path + " " + file.OldPath + file.OldBlob + file.NewBlob
			require.Equal(t, api.Clean(names), names)
			for _, line := range file.Lines {
				require.Equal(t, api.Clean(line.Text), line.Text)
				require.True(t, min(line.Old, line.New) >= 0 && max(line.Old, line.New) <= file.Reach)
			}
		}
	})
}
