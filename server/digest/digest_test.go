package digest_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// midday gives a zone in which it is now about noon, so that no test crosses its midnight.
func midday() string {
	return fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)
}

func TestADigestComesOnceWithNewsAndIsRewrittenUntilItIsRead(t *testing.T) {
	t.Parallel()
	s, ctx := servertest.Start(t, servertest.Options{Lease: time.Hour}), t.Context()
	other, worker := servertest.Start(t, servertest.Options{Pool: s.Pool, Lease: time.Hour}), s.Worker()
	must(s.Owner.SetDigests(ctx, api.Digests{Times: []string{"03:00"}, Zone: midday()}))
	run := func(title string, cost *float64) {
		must(s.Owner.File(ctx, api.NewItem{Title: title}))
		claim := must(worker.Claim(ctx, api.ClaimRequest{}))
		must(worker.Finish(ctx, claim.ID, api.Finish{Outcome: api.StateDone, Result: "Done.", Usage: &api.Usage{Cost: cost}}))
	}
	// due makes it time, has both replicas sweep at once, and gives the digests that there are.
	due := func() (all []api.Item) {
		must(s.Pool.Exec(ctx, "UPDATE digests SET next_at = now() WHERE next_at IS NOT NULL"))
		var sweeps errgroup.Group
		for _, replica := range []*servertest.Server{s, s, other, other} {
			sweeps.Go(func() error { return replica.Digests.Sweep(ctx) })
		}
		require.NoError(t, sweeps.Wait())
		for _, row := range must(s.Owner.List(ctx, api.ListQuery{})).Items {
			if row.Kind == api.KindDigest {
				all = append(all, must(s.Owner.Get(ctx, row.ID)))
			}
		}
		return all
	}
	assert.Empty(t, due(), "there is no news")

	run("Fix [the](https://example.com) `parser`", nil)
	first := due()
	require.Len(t, first, 1)
	assert.Equal(t, api.LaneInbox, first[0].Lane)
	assert.Equal(t, "Digest: 1 finished, 0 stuck", first[0].Title)
	assert.Contains(t, first[0].Summary, "The cost of 1 session is unknown.")
	assert.Contains(t, first[0].Body, "- [`` Fix [the](https://example.com) `parser` ``](")
	assert.Equal(t, first, due(), "there is no more news")

	run("Add a cache", new(1.5))
	must(s.Agent().File(ctx, api.NewItem{Kind: api.KindQuestion, Title: "Which region?"}))
	second := due()
	require.Len(t, second, 1)
	assert.Equal(t, first[0].ID, second[0].ID)
	assert.Equal(t, "Digest: 2 finished, 1 stuck", second[0].Title)
	assert.Contains(t, second[0].Body, "2 sessions cost at least $1.50; the cost of 1 is unknown.")
	assert.Contains(t, second[0].Body, "## Stuck\n\n- [Which region?](")

	must(s.Owner.Patch(ctx, first[0].ID, api.Patch{Status: new(api.StatusDone)}))
	run("Bump the version", new(0.25))
	assert.Len(t, due(), 1, "there have been two today")

	must(s.Pool.Exec(ctx, "UPDATE digests SET told_that_day = 0"))
	must(s.Owner.SetDigests(ctx, api.Digests{Times: []string{}}))
	assert.Len(t, due(), 1, "they are switched off")

	must(s.Owner.SetDigests(ctx, api.Digests{Times: []string{"03:00"}, Zone: midday()}))
	third := due()
	require.Len(t, third, 2)
	assert.Equal(t, "Digest: 1 finished, 1 stuck", third[0].Title)
	assert.Contains(t, third[0].Body, "1 session cost $0.25.")
}

func TestTheFirstDigestWaitsForItsTime(t *testing.T) {
	t.Parallel()
	began := time.Now()
	s, ctx := servertest.Start(t, servertest.Options{}), t.Context()
	must(s.Agent().File(ctx, api.NewItem{Kind: api.KindQuestion, Title: "Which region?"}))
	require.NoError(t, s.Digests.Sweep(ctx))
	var at time.Time
	require.NoError(t, s.Pool.QueryRow(ctx, "SELECT next_at FROM digests").Scan(&at))
	assert.True(t, at.After(began.Add(time.Hour)))
	assert.Equal(t, at.UTC(), must(s.Owner.Digests(ctx)).Next)
	assert.Contains(t, must(s.Owner.Digests(ctx)).Times, at.UTC().Format("15:04"))

	for _, bad := range []api.Digests{{Times: []string{"01:00", "02:00", "03:00"}}, {Times: []string{"noon"}}, {Times: []string{}, Zone: "\x00"}} {
		_, err := s.Owner.SetDigests(ctx, bad)
		assert.Equal(t, http.StatusUnprocessableEntity, api.StatusOf(err), bad)
	}
}
