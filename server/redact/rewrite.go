package redact

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/intray/intray/db/redactdb"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/memory"
)

// A log holds a message line by line. Lines this long are taken to be the message's own.
const (
	minLine  = 16
	maxLines = 200
)

// history is what is stored about one item, besides the item itself.
type history struct {
	*redactdb.Queries
	workspaceID, id string
	secrets         item.Secrets
}

// rewrite removes secrets from an item's history before a sequence, in the transaction that removes them from the item.
func rewrite(ctx context.Context, b *ledger.Batch, id string, before int64, secrets item.Secrets) error {
	h := history{redactdb.New(b.DB), b.WorkspaceID, id, secrets}
	return cmp.Or(h.events(ctx, before), h.answers(ctx), memory.RedactDecisions(ctx, b, id, secrets), h.logs(ctx), h.replies(ctx, id))
}

// events rewrites those before a sequence, a few at a time, since each may be large.
func (h history) events(ctx context.Context, before int64) error {
	for after := int64(0); ; {
		events, err := h.EventList(ctx, h.workspaceID, h.id, after)
		if err != nil || len(events) == 0 {
			return err
		}
		for _, event := range events {
			if after = event.Seq; after >= before {
				return nil
			}
			change, err := h.secrets.FromJSON(event.Change)
			was, wasErr := h.secrets.FromJSON(event.Was)
			if err := cmp.Or(err, wasErr, h.EventRewrite(ctx, redactdb.EventRewriteParams{
				WorkspaceID: h.workspaceID, Seq: event.Seq, Change: change, Was: was, Text: h.secrets.From(event.Text),
			})); err != nil {
				return err
			}
		}
	}
}

func (h history) answers(ctx context.Context) error {
	answers, err := h.AnswerList(ctx, h.workspaceID, h.id)
	for _, a := range answers {
		err = cmp.Or(err, h.AnswerRewrite(ctx, redactdb.AnswerRewriteParams{
			WorkspaceID: h.workspaceID, ID: a.ID, Text: h.secrets.From(a.Text), Title: h.secrets.From(a.Title), Question: h.secrets.From(a.Question),
		}))
	}
	return err
}

func (h history) logs(ctx context.Context) (err error) {
	for _, secret := range h.secrets {
		for _, text := range pieces(secret) {
			err = cmp.Or(err, h.LogRewrite(ctx, text, item.Redacted, h.workspaceID, h.id))
		}
	}
	return err
}

// pieces gives a secret and its long lines, for what is stored line by line.
func pieces(secret string) (texts []string) {
	lines := slices.DeleteFunc(strings.Split(secret, "\n"), func(line string) bool { return len(strings.TrimSpace(line)) < minLine })
	for _, text := range append([]string{secret}, lines[:min(len(lines), maxLines)]...) {
		if text = strings.TrimSpace(text); len(text) >= item.MinSecret {
			texts = append(texts, text)
		}
	}
	return texts
}

// replies rewrites those of the replies kept for repeated requests that hold a text.
func (h history) replies(ctx context.Context, holding string) error {
	replies, err := h.ReplyList(ctx, h.workspaceID, holding)
	for _, kept := range replies {
		reply, decoding := h.secrets.FromJSON(kept.Reply)
		err = cmp.Or(err, decoding, h.ReplyRewrite(ctx, reply, h.workspaceID, kept.Key))
	}
	return err
}
