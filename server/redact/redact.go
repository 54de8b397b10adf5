// Package redact removes text, such as a pasted key, from everywhere that the
// inbox keeps it. It is the one thing that rewrites the ledger.
package redact

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/redactdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/review"
	"github.com/intray/intray/server/route"
	"github.com/intray/intray/server/search"
)

// maxItems keeps a slip, such as a common word, from rewriting a whole workspace.
const maxItems = 1000

// Service is the redaction feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
	Search *search.Index
}

// Redact removes a text from the whole workspace, or all that one event said
// from its thread and those of the item's parent and askers. It is safe to repeat.
func (s *Service) Redact(ctx context.Context, who auth.Principal, in api.Redaction) (api.Redacted, error) {
	if err := access.Check(who, access.Oversee); err != nil {
		return api.Redacted{}, err
	}
	find := s.findText
	if in.Text == "" {
		find = s.findMessage
	}
	secrets, ids, err := find(ctx, who.WorkspaceID, in)
	if err != nil {
		return api.Redacted{}, err
	}
	if len(ids) > maxItems {
		return api.Redacted{}, api.Invalid("%d items hold that text, and the limit is %d. Give more of it.", len(ids), maxItems)
	}
	if err := redactdb.New(s.Pool).DeliveryDelete(ctx, who.WorkspaceID, ids, secrets); err != nil {
		return api.Redacted{}, fmt.Errorf("clear the hooks' logs: %w", err)
	}
	for _, id := range ids {
		_, err := ledger.Do(ctx, s.Ledger, who, ledger.Command[struct{}]{
			Items:      []string{id},
			Repeatable: true,
			Decide: func(b *ledger.Batch) (struct{}, error) {
				err := b.Redact(access.Actor(who), id, secrets)
				if seq := b.Seq; err == nil {
					b.Effect(func(ctx context.Context) error { return rewrite(ctx, b, id, seq, secrets) })
					b.Effect(func(ctx context.Context) error { return audit.Record(ctx, b.DB, who, "item.redact", id) })
				}
				return struct{}{}, err
			},
		})
		if err != nil {
			return api.Redacted{}, err
		}
	}
	redacted := api.Redacted{Items: len(ids)}
	if in.Text != "" {
		if redacted.Notes, err = s.notes(ctx, who, secrets[0]); err != nil {
			return api.Redacted{}, err
		}
		redacted.Files, redacted.Diffs, err = s.elsewhere(ctx, who, secrets[0])
	}
	return redacted, cmp.Or(err, s.Search.CatchUp(ctx, who.WorkspaceID))
}

// elsewhere removes a text from what is not part of an item, and counts the files that went with it and the diffs that held it.
func (s *Service) elsewhere(ctx context.Context, who auth.Principal, text string) (files, diffs int64, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		q := redactdb.New(tx)
		if files, err = q.FileDeleteHolding(ctx, who.WorkspaceID, text); err != nil {
			return err
		}
		if diffs, err = review.Redact(ctx, tx, who.WorkspaceID, pieces(text)); err != nil {
			return err
		}
		return cmp.Or(
			q.SettingsRewrite(ctx, text, item.Redacted, who.WorkspaceID),
			audit.Record(ctx, tx, who, "text.redact", fmt.Sprintf("%d files deleted", files)),
		)
	})
	if err != nil {
		return 0, 0, fmt.Errorf("redact files and settings: %w", err)
	}
	return files, diffs, nil
}

func (s *Service) findText(ctx context.Context, workspaceID string, in api.Redaction) (item.Secrets, []string, error) {
	text := strings.TrimSpace(api.Clean(in.Text))
	if len(text) < item.MinSecret || len(text) > api.MaxText || in.Seq != 0 {
		return nil, nil, api.Invalid("Give either an event's seq, or a text of %d characters to 1 MiB.", item.MinSecret)
	}
	ids, err := redactdb.New(s.Pool).ItemsHolding(ctx, workspaceID, escaped(text), text)
	if err != nil {
		return nil, nil, fmt.Errorf("find the text: %w", err)
	}
	return item.Secrets{text}, ids, nil
}

func (s *Service) findMessage(ctx context.Context, workspaceID string, in api.Redaction) (item.Secrets, []string, error) {
	event, err := redactdb.New(s.Pool).EventGet(ctx, workspaceID, in.Seq)
	if db.Missing(err) {
		return nil, nil, api.NotFound("event", fmt.Sprint(in.Seq))
	}
	var change struct{ Title, Body, Note, Result string }
	if err == nil {
		err = json.Unmarshal(event.Change, &change)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read the event: %w", err)
	}
	secrets := present(change.Body, change.Note, change.Result, event.Text, event.Answer)
	if len(secrets) == 0 {
		secrets = present(change.Title)
	}
	it, _, err := ledger.State(ctx, s.Pool, workspaceID, event.ItemID)
	if err != nil {
		return nil, nil, err
	}
	ids := present(slices.Concat([]string{it.ID, it.Parent, event.Answered}, it.Askers)...)
	return secrets, slices.Compact(slices.Sorted(slices.Values(ids))), nil
}

// escaped gives a text as it stands inside a JSON string.
func escaped(text string) string {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return string(quoted[1 : len(quoted)-1])
}

func present(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// Routes adds redaction to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "redact", Route: "POST /w/{workspace}/redactions", Summary: "Remove a text or a message everywhere"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.Redaction }) (api.Redacted, error) {
			return s.Redact(ctx, who, in.Body)
		})
}
