package checkout

import (
	"context"
	"io"
	"path/filepath"

	"github.com/intray/intray/server/api"
)

// bare is the bench without the task's files, whose attributes could hide a
// change from a diff or steer a merge.
func (b *bench) bare() gitCall {
	call := b.with("GIT_INDEX_FILE=" + filepath.Join(b.home, "no-index"))
	call.dir, call.options = b.home, []string{"--git-dir=" + b.home, "--bare"}
	return call
}

// diff writes what a snapshot changes, cut off at api.MaxDiff.
func (b *bench) diff(ctx context.Context, snap Snapshot, to io.Writer) error {
	bounded := &boundedWriter{to: to, left: api.MaxDiff}
	_, err := b.bare().writing(bounded).run(ctx, "diff-tree", "-r", "-p", "-M", "--full-index", "--no-color", "--no-ext-diff", "--no-textconv",
		"--ignore-submodules=none", "--src-prefix=a/", "--dst-prefix=b/", snap.Base, snap.Commit)
	if bounded.left < 0 {
		return nil
	}
	return err
}
