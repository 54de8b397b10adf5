package review

import (
	"context"

	"github.com/intray/intray/db/reviewdb"
	"github.com/intray/intray/server/item"
)

// Redact removes texts from the lines and paths of a workspace's diffs. Each is
// sought within one line. It counts the versions of files that held one.
func Redact(ctx context.Context, conn reviewdb.DBTX, workspaceID string, texts []string) (files int64, err error) {
	for _, text := range texts {
		changed, err := reviewdb.New(conn).FileRedact(ctx, text, item.Redacted, workspaceID)
		if err != nil {
			return 0, err
		}
		files = max(files, changed)
	}
	return files, nil
}
