package brief

import (
	"fmt"
	"strings"

	"github.com/intray/intray/db/briefdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/item/prose"
)

// text is a brief being written. What people and agents wrote goes in only as a
// fenced block, so that it can't pass for a part of the brief itself.
type text struct{ strings.Builder }

func (b *text) fence(words string) { b.WriteString("\n" + prose.Fence(words) + "\n") }

func (b *text) answer(answer briefdb.AnswerQuoteRow) {
	if answer.Title == "" {
		fmt.Fprintf(b, "\n### %s replied\n", answer.ByName)
		b.fence(answer.Text)
		return
	}
	fmt.Fprintf(b, "\n### %s answered \"%s\"\n", answer.ByName, answer.Title)
	b.fence(answer.Text)
	if answer.Question != "" {
		b.WriteString("\nThe question went on:\n")
		b.fence(answer.Question)
	}
}

// history adds the thread, less the answers that are new, held or withdrawn.
func (b *text) history(task *item.Item, t thread) {
	var past text
	for _, entry := range t.entries {
		switch answer := t.answers[entry.AnswerID]; {
		case entry.AnswerID != "":
			if !task.Awaits(answer.ID) && !task.Withholds(answer.ID) && answer.Receipt != string(api.ReceiptWithdrawn) {
				past.answer(answer)
			}
		case entry.Text == "":
		case entry.ActorKind == string(api.ActorSession):
			past.WriteString("\n### From one of your sessions\n")
			past.fence(entry.Text)
		default:
			fmt.Fprintf(&past, "\n### %s wrote\n", entry.ActorName)
			past.fence(entry.Text)
		}
	}
	if past.Len() > 0 {
		b.WriteString("\n## The thread so far, oldest first\n" + past.String())
	}
}
