package transfer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// inspect counts the staged items. It refuses rows that the loops which serve
// every workspace would fail on, or would find due for ever.
func inspect(ctx context.Context, tx pgx.Tx) (items int, err error) {
	var whole bool
	var running int
	err = tx.QueryRow(ctx, `
		SELECT count(*) = 1 AND max(seq) >= (SELECT coalesce(max(seq), 0) FROM events), (SELECT count(*) FROM sessions WHERE state = 'running')
		FROM heads`).Scan(&whole, &running)
	if err != nil || !whole {
		return 0, cmp.Or(err, flaw("it is not one workspace with its ledger"))
	}
	if err := inspectEvents(ctx, tx); err != nil {
		return 0, err
	}

	var id string
	var state []byte
	var wakeAt, ownedAt time.Time
	var epoch int
	rows, _ := tx.Query(ctx, `
		SELECT i.id, i.state, i.wake_at, i.owned_at, coalesce(s.epoch, -1)
		FROM items i LEFT JOIN sessions s ON s.item_id = i.id AND s.state = 'running'`) // ForEachRow reports any error
	_, err = pgx.ForEachRow(rows, []any{&id, &state, &wakeAt, &ownedAt, &epoch}, func() error {
		it, err := item.Decode(state)
		if err != nil || it.ID != id || !api.IsID(id) || !repeats(wakeAt, it.WakeAt()) || !repeats(ownedAt, it.OwnedAt) {
			return flaw("the item %.20q is at odds with itself", id)
		}
		if items++; it.Running(epoch) {
			running--
		}
		return nil
	})
	if err == nil && running != 0 {
		return 0, flaw("it has a session that no task runs")
	}
	return items, err
}

func inspectEvents(ctx context.Context, tx pgx.Tx) error {
	var seq int64
	var change []byte
	rows, _ := tx.Query(ctx, "SELECT seq, change FROM events") // ForEachRow reports any error
	_, err := pgx.ForEachRow(rows, []any{&seq, &change}, func() error {
		if _, err := item.Decode(change); err != nil {
			return flaw("the event %d can't be read", seq)
		}
		return nil
	})
	return err
}

// repeats reports whether a column is unset, or has the time in the item's state.
func repeats(column, state time.Time) bool {
	return column.Unix() == 0 || column.Sub(state).Abs() < time.Millisecond
}

func flaw(format string, args ...any) error {
	return fmt.Errorf("%w (%s)", archive.ErrDamaged, fmt.Sprintf(format, args...))
}
