package inbox

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

const maxMentions = 100 // read from one comment

// mention is an @ that starts a word, and then an email or its part before the @.
var mention = regexp.MustCompile(`(?:^|[^\pL\pN_@/])@([\pL\pN_.+'-]*[\pL\pN_](?:@[\pL\pN.-]*[\pL\pN])?)`)

// Comment adds words to a thread and starts no agent. It puts the row in the inbox of each member whom it names.
func (s *Service) Comment(ctx context.Context, who auth.Principal, id string, in api.NewComment) (api.Commented, error) {
	if err := cmp.Or(access.Check(who, access.Decide), item.CheckText("comment", &in.Text)); err != nil {
		return api.Commented{}, err
	}
	if strings.TrimSpace(in.Text) == "" {
		return api.Commented{}, api.Invalid("The comment is empty. Write one.")
	}
	var names []string
	for _, match := range mention.FindAllStringSubmatch(in.Text, maxMentions) {
		name := strings.ToLower(match[1])
		names = append(names, name, strings.TrimSuffix(name, "'s"))
	}
	named, err := inboxdb.New(s.Pool).MemberNamed(ctx, names, who.WorkspaceID)
	if err != nil {
		return api.Commented{}, fmt.Errorf("find who is mentioned: %w", err)
	}
	comment := unmentioning(who, id, func(b *ledger.Batch) (api.Commented, error) {
		err := b.Comment(access.Actor(who), id, in.Text)
		return api.Commented{Seq: b.Seq, Mentioned: append([]string{}, named...)}, err
	})
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Commented]{
		Items: []string{id},
		Size:  len(in.Text),
		Decide: func(b *ledger.Batch) (api.Commented, error) {
			commented, err := comment(b)
			if err == nil && named != nil {
				b.Mentions = append(b.Mentions, ledger.Mention{Item: id, By: who.PersonID, People: named})
				b.Effect(func(ctx context.Context) error { return inboxdb.New(b.DB).MarkMention(ctx, id, b.WorkspaceID, named) })
			}
			return commented, err
		},
	})
}

// unmentioning makes a person's act on an item also dismiss their mention in it.
func unmentioning[Reply any](who auth.Principal, id string, decide func(*ledger.Batch) (Reply, error)) func(*ledger.Batch) (Reply, error) {
	return func(b *ledger.Batch) (Reply, error) {
		reply, err := decide(b)
		if err == nil {
			b.Effect(func(ctx context.Context) error {
				return inboxdb.New(b.DB).MarkUnmention(ctx, b.WorkspaceID, who.PersonID, id)
			})
		}
		return reply, err
	}
}
