package ledger_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// lockHead holds a workspace's lock, as a slow batch on another replica would.
func lockHead(t *testing.T, s *servertest.Server) pgx.Tx {
	t.Helper()
	tx, err := s.Pool.Begin(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
	_, err = tx.Exec(t.Context(), "SELECT FROM heads JOIN workspaces ON id = workspace_id WHERE slug = $1 FOR UPDATE OF heads", servertest.Workspace)
	require.NoError(t, err)
	return tx
}

func TestOneBadCommandNeverFailsItsNeighbours(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	who, err := s.Guard.Token(t.Context(), s.Owner.Token)
	require.NoError(t, err)
	var batches []int
	l := ledger.New(s.Pool, slog.New(slog.DiscardHandler), func(_ string, events []item.Event) { batches = append(batches, len(events)) })

	// run gives the errors of commands that all wait behind the lock, and so share at most two batches.
	run := func(spoil map[int]func(*ledger.Batch)) []error {
		lock, errs := lockHead(t, s), make([]error, 20)
		var all sync.WaitGroup
		for i := range errs {
			all.Go(func() {
				_, errs[i] = ledger.Do(t.Context(), l, who, ledger.Command[api.Filed]{Decide: func(b *ledger.Batch) (api.Filed, error) {
					in := api.NewItem{Title: "Neighbour"}
					if spoil[i] != nil {
						defer spoil[i](b)
					}
					assert.NoError(t, item.CheckNew(&in))
					return b.File(item.System, in)
				}})
			})
			require.Eventually(t, func() bool { return l.Waiting(who.WorkspaceID) == i }, 10*time.Second, time.Millisecond)
		}
		require.NoError(t, lock.Rollback(t.Context()))
		all.Wait()
		return errs
	}
	require.NoError(t, errors.Join(run(nil)...))
	assert.Equal(t, []int{1, 19}, batches)

	errs := run(map[int]func(*ledger.Batch){
		5: func(b *ledger.Batch) {
			b.Effect(func(ctx context.Context) error {
				_, err := b.DB.Exec(ctx, "SELECT 1 / $1::integer", 0)
				return err
			})
		},
		9: func(*ledger.Batch) { panic("a bug") },
	})
	assert.ErrorContains(t, errs[5], "division by zero")
	assert.ErrorContains(t, errs[9], "a bug")
	errs[5], errs[9] = nil, nil
	require.NoError(t, errors.Join(errs...))
	page, err := s.Owner.List(t.Context(), api.ListQuery{})
	require.NoError(t, err)
	assert.Len(t, page.Items, 38)
	assert.EqualValues(t, 38, page.Seq)
}

func TestAStuckWorkspaceDelaysNoOtherAndALostConnectionIs503(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	lock := lockHead(t, s)
	stuck := make(chan error)
	go func() {
		_, err := s.Owner.File(t.Context(), api.NewItem{Title: "Stuck"})
		stuck <- err
	}()
	var waiter int
	require.Eventually(t, func() bool {
		return s.Pool.QueryRow(t.Context(), "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'").Scan(&waiter) == nil
	}, 10*time.Second, time.Millisecond)

	_, err := s.Person("other@example.com", "other", auth.RoleOwner).File(t.Context(), api.NewItem{Title: "Quick"})
	require.NoError(t, err)

	_, err = s.Pool.Exec(t.Context(), "SELECT pg_terminate_backend($1)", waiter)
	require.NoError(t, err)
	assert.Equal(t, http.StatusServiceUnavailable, api.StatusOf(<-stuck))
	require.NoError(t, lock.Rollback(t.Context()))
	_, err = s.Owner.File(t.Context(), api.NewItem{Title: "Recovered"})
	require.NoError(t, err)
}

func TestStoredRowsAndCountsFollowFromTheEvents(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	other := servertest.Start(t, servertest.Options{Pool: s.Pool})
	var players sync.WaitGroup
	for seed := range uint64(8) {
		replica := []*servertest.Server{s, other}[seed%2]
		worker := replica.Worker()
		players.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 60 {
				err := play(t.Context(), random, replica, worker)
				assert.True(t, err == nil || api.Final(err), "%v", err)
			}
		})
	}
	players.Wait()

	rows, err := s.Pool.Query(t.Context(), "SELECT workspace_id, item_id, seq, at, change FROM events ORDER BY seq")
	require.NoError(t, err)
	var (
		workspace, id string
		event         item.Event
		count         int64
	)
	threads := map[string][]item.Event{}
	_, err = pgx.ForEachRow(rows, []any{&workspace, &id, &event.Seq, &event.At, (*[]byte)(&event.Change)}, func() error {
		count++
		require.Equal(t, count, event.Seq)
		threads[id] = append(threads[id], item.Event{Seq: event.Seq, At: event.At.UTC(), Change: event.Change})
		event.Change = nil
		return nil
	})
	require.NoError(t, err)
	require.Greater(t, count, int64(400))

	lanes := map[api.Lane]int64{}
	for id, events := range threads {
		folded, err := item.Fold(events)
		require.NoError(t, err)
		stored, err := ledger.Item(t.Context(), s.Pool, workspace, id)
		require.NoError(t, err)
		want, _ := json.Marshal(folded)
		got, _ := json.Marshal(stored)
		require.JSONEq(t, string(want), string(got))
		lanes[stored.Lane]++
	}
	counts, err := s.Owner.Counts(t.Context(), api.CountQuery{Scope: api.ScopeTeam})
	require.NoError(t, err)
	assert.Equal(t, api.Counts{Inbox: lanes[api.LaneInbox], Working: lanes[api.LaneWorking], Later: lanes[api.LaneLater], Done: lanes[api.LaneDone]}, counts)
}

// play makes one random move on one of the first few rows, which all players contend for.
func play(ctx context.Context, random *rand.Rand, s *servertest.Server, worker *api.Client) error {
	page, err := s.Owner.List(ctx, api.ListQuery{Limit: 5})
	text := fmt.Sprint("Text ", random.Int())
	if err != nil || len(page.Items) == 0 || random.IntN(5) == 0 {
		_, filing := s.Owner.File(ctx, api.NewItem{Title: "Task", Body: text})
		return errors.Join(err, filing)
	}
	id := page.Items[random.IntN(len(page.Items))].ID
	switch random.IntN(6) {
	case 0:
		_, err = s.Owner.Patch(ctx, id, api.Patch{Title: &text})
	case 1:
		_, err = s.Owner.Patch(ctx, id, api.Patch{Status: new(api.StatusDone), Note: &text})
	case 2:
		_, err = s.Owner.Answer(ctx, id, api.NewAnswer{Text: text})
	case 3:
		_, err = s.Owner.Undo(ctx, id)
	default:
		var claim *api.Claim
		if claim, err = worker.Claim(ctx, api.ClaimRequest{}); claim != nil {
			_, asking := s.Client(claim.Token).File(ctx, api.NewItem{Title: "Well?", Kind: api.KindQuestion})
			_, err = worker.Finish(ctx, claim.ID, api.Finish{Outcome: api.StateDone, Result: text})
			err = errors.Join(asking, err)
		}
	}
	return err
}
