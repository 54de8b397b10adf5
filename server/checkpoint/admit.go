package checkpoint

import (
	"context"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/checkpointdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// Admit gives a session's task, if the caller may still upload work that has these commits.
func Admit(ctx context.Context, conn checkpointdb.DBTX, who auth.Principal, session, base, commit string) (task string, err error) {
	if err := access.Check(who, access.Work); err != nil {
		return "", err
	}
	task, _, err = fence(ctx, conn, who, session, true)
	if err == nil && (commit == "" || base == "" || item.CheckCommits(commit, base) != nil) {
		err = api.Invalid("Name the commits with ?base= and ?commit=, as full ids in lower case.")
	}
	return task, err
}
