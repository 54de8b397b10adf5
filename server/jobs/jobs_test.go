package jobs_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/jobs"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

type note struct {
	jobs.Tenant
	Text string `json:"text"`
}

func (note) Kind() string { return "note" }

func TestAJobIsCommittedWithItsBatchOrNotAtAll(t *testing.T) {
	t.Parallel()
	worked := make(chan string, 10)
	s := servertest.Start(t, servertest.Options{Mount: func(s *server.Server) {
		jobs.Handle(s.Jobs, river.WorkFunc(func(_ context.Context, job *river.Job[note]) error {
			worked <- job.Args.Text
			return nil
		}))
		s.Jobs.Every(time.Hour, "chore", func(context.Context) error {
			worked <- "chore"
			return nil
		})
	}})
	var workspace string
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT id FROM workspaces").Scan(&workspace))
	queue := func(outcome error, texts ...string) error {
		_, err := ledger.Do(t.Context(), s.Inbox.Ledger, ledger.Server(workspace), ledger.Command[bool]{Decide: func(b *ledger.Batch) (bool, error) {
			for _, text := range texts {
				s.Jobs.Queue(b, note{jobs.Tenant{WorkspaceID: workspace}, text}, nil)
			}
			b.Effect(func(context.Context) error { return outcome })
			return true, nil
		}})
		return err
	}
	require.Error(t, queue(errors.New("a later effect fails"), "lost"))
	require.NoError(t, queue(nil, "one", "two"))

	assert.ElementsMatch(t, []string{"one", "two", "chore"}, []string{<-worked, <-worked, <-worked})
	var queued int
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT count(*) FROM river_job WHERE kind = 'note'").Scan(&queued))
	assert.Equal(t, 2, queued)
}
