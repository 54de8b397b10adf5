// Package terminal observes the agent sessions that people start by themselves.
// They are no items, stay outside the ledger, and are seen by that person alone.
package terminal

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/terminaldb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/stream"
)

const (
	maxSessions = 50 // of one person in a workspace; one more pushes out the stalest

	// A CLI that is killed says nothing, so a row lasts only so long after its latest report.
	keepWorking = time.Hour
	keepResting = 12 * time.Hour
)

// resumers lack only a session's id, whose pattern admits nothing that a shell would read or a CLI take for a flag.
var resumers = map[string]string{api.RuntimeClaude: "claude --resume ", api.RuntimeCodex: "codex resume "}

// Service keeps the observed sessions.
type Service struct {
	Pool *pgxpool.Pool
	Hub  *stream.Hub
	Log  *slog.Logger

	observed sync.Map // of the members who have an open session; Run keeps it current
}

// Routes adds the calls to the API.
func (s *Service) Routes(a *route.API) {
	route.AddEmpty(a, route.Call{Name: "report-terminal", Route: "POST /w/{workspace}/terminals", Summary: "Report a session in a terminal"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.TerminalReport }) error {
			return s.report(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "list-terminals", Route: "GET /w/{workspace}/terminals", Summary: "List my observed sessions"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Terminals, error) {
			return s.List(ctx, who)
		})
}

// report stores what a session is doing, for the person who made the token.
func (s *Service) report(ctx context.Context, who auth.Principal, in api.TerminalReport) error {
	if who.Kind != auth.KindAgent {
		return api.Forbidden("Only an agent token reports a session. Run intray connect --observe.")
	}
	if err := access.Check(who, access.Write); err != nil {
		return err
	}
	keep := keepResting
	if in.State == api.TerminalWorking {
		keep = keepWorking
	}
	q := terminaldb.New(s.Pool)
	changed, err := q.TerminalStore(ctx, terminaldb.TerminalStoreParams{
		WorkspaceID: who.WorkspaceID, PersonID: who.PersonID, ID: in.ID, TokenID: who.ID, Runtime: in.Runtime,
		Folder: api.Clean(in.Folder), State: string(in.State), Ended: in.Ended, ReportedAt: in.At, Seconds: keep.Seconds(),
	})
	switch {
	case err != nil && !db.Missing(err):
		return fmt.Errorf("store an observed session: %w", err)
	case !changed:
		return nil
	}
	if err := q.TerminalTrim(ctx, who.WorkspaceID, who.PersonID, maxSessions); err != nil {
		return fmt.Errorf("trim the observed sessions: %w", err)
	}
	return s.announce(ctx, memberOf(who))
}

// List gives the caller's own open sessions.
func (s *Service) List(ctx context.Context, who auth.Principal) (api.Terminals, error) {
	if err := access.Check(who, access.OwnTokens); err != nil {
		return api.Terminals{}, err
	}
	rows, err := terminaldb.New(s.Pool).TerminalList(ctx, who.WorkspaceID, who.PersonID)
	if err != nil {
		return api.Terminals{}, fmt.Errorf("list the observed sessions: %w", err)
	}
	terminals := make([]api.Terminal, len(rows))
	for i, row := range rows {
		terminals[i] = api.Terminal{
			ID: row.ID, Runtime: row.Runtime, Folder: row.Folder, State: api.TerminalState(row.State),
			Since: row.ChangedAt.UTC(), Agent: row.Name, Resume: resumers[row.Runtime] + row.ID,
		}
	}
	return api.Terminals{Terminals: terminals}, nil
}
