package ledger

import (
	"context"
	"fmt"
	"time"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/ledgerdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// Item reads a whole item, or refuses with 404.
func Item(ctx context.Context, conn ledgerdb.DBTX, workspaceID, id string) (*item.Item, error) {
	if !api.IsID(id) {
		return nil, api.NotFound("item", id)
	}
	items, err := load(ctx, conn, workspaceID, []string{id})
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, api.NotFound("item", id)
	}
	return items[0], nil
}

// State reads an item without its long texts, or refuses with 404. It also
// gives the database's time, which is the clock of holds and leases.
func State(ctx context.Context, conn ledgerdb.DBTX, workspaceID, id string) (*item.Item, time.Time, error) {
	if !api.IsID(id) {
		return nil, time.Time{}, api.NotFound("item", id)
	}
	row, err := ledgerdb.New(conn).ItemState(ctx, workspaceID, id)
	if db.Missing(err) {
		return nil, time.Time{}, api.NotFound("item", id)
	}
	if err != nil {
		return nil, time.Time{}, fmt.Errorf("read an item: %w", err)
	}
	it, err := item.Decode(row.State)
	return it, row.Now, err
}

// Head reads a workspace's latest sequence.
func Head(ctx context.Context, conn ledgerdb.DBTX, workspaceID string) (int64, error) {
	seq, err := ledgerdb.New(conn).HeadGet(ctx, workspaceID)
	if err != nil {
		return 0, fmt.Errorf("read the sequence: %w", err)
	}
	return seq, nil
}

// Answers reads answers by their ids, oldest first.
func Answers(ctx context.Context, conn ledgerdb.DBTX, workspaceID string, ids []string) ([]item.Answer, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := ledgerdb.New(conn).AnswerLoad(ctx, workspaceID, ids)
	if err != nil {
		return nil, fmt.Errorf("load answers: %w", err)
	}
	answers := make([]item.Answer, len(rows))
	for i, row := range rows {
		answers[i] = item.Answer{Due: row.DueAt, Answer: api.Answer{
			ID: row.ID, Item: row.ItemID, Option: row.Option, Text: row.Text,
			By: row.ByName, Receipt: api.Receipt(row.Receipt), At: row.At.UTC(),
		}}
	}
	return answers, nil
}

func load(ctx context.Context, conn ledgerdb.DBTX, workspaceID string, ids []string) ([]*item.Item, error) {
	rows, err := ledgerdb.New(conn).ItemLoad(ctx, ids, workspaceID)
	if err != nil {
		return nil, fmt.Errorf("load items: %w", err)
	}
	items := make([]*item.Item, len(rows))
	for i, row := range rows {
		if items[i], err = decode(row); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func decode(row ledgerdb.ItemLoadRow) (*item.Item, error) {
	it, err := item.Decode(row.State)
	if err == nil {
		it.Body, it.Note, it.Result = row.Body, row.Note, row.Result
	}
	return it, err
}
