package notify

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// maxLabel is about the most characters that Slack shows of a button.
const maxLabel = 30

// drawing is a message in Slack's form. Users' words go in rich text, which Slack never parses, or are escaped.
type drawing struct {
	Text   string // for Slack's own notifications
	Blocks []slack.Block
}

func (d drawing) options() []slack.MsgOption {
	return []slack.MsgOption{
		slack.MsgOptionText(d.Text, true), slack.MsgOptionBlocks(d.Blocks...), slack.MsgOptionDisableMarkdown(), slack.MsgOptionParse(false),
		slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl(),
	}
}

func (d drawing) hash() []byte {
	encoded, _ := json.Marshal(d.Blocks) // they hold only text
	sum := sha256.Sum256(encoded)
	return sum[:]
}

func literal(text string) *slack.RichTextSectionTextElement {
	return slack.NewRichTextSectionTextElement(text, nil)
}

func line(text string) slack.RichTextElement { return slack.NewRichTextSection(literal(text)) }

func link(url, text string) slack.RichTextElement {
	return slack.NewRichTextSection(slack.NewRichTextSectionLinkElement(url, text, &slack.RichTextSectionTextStyle{Bold: true}))
}

// draw shows a message's rows as they are now, with the buttons that its reader may press.
func (s *Service) draw(ctx context.Context, c channel, m message) (drawing, error) {
	d := drawing{Text: m.headline()}
	if m.rows == nil {
		d.Blocks = append(d.Blocks, slack.NewRichTextBlock("words", line(m.words)))
	}
	for _, it := range m.rows {
		lines := []slack.RichTextElement{link(m.urlOf(it), auth.Tidy(it.Title))}
		if it.Request != nil && it.Request.Action != "" {
			lines = append(lines, &slack.RichTextPreformatted{
				Type: slack.RTEPreformatted, Elements: []slack.RichTextSectionElement{literal(it.Request.Action)},
			})
		} else if it.Summary != "" {
			lines = append(lines, line(it.Summary))
		}
		barred := s.mayPress(ctx, c, it)
		if barred != nil && !api.Final(barred) {
			return d, barred
		}
		notes, buttons := choices(it, c, barred)
		for _, note := range notes {
			lines = append(lines, line(note))
		}
		if d.Blocks = append(d.Blocks, slack.NewRichTextBlock(it.ID, lines...)); buttons != nil {
			d.Blocks = append(d.Blocks, slack.NewActionBlock(it.ID+".options", buttons...))
		}
	}
	if m.more > 0 {
		d.Blocks = append(d.Blocks, slack.NewRichTextBlock("more", link(m.home, fmt.Sprintf("And %d more", m.more))))
	}
	return d, nil
}

// choices gives a row's buttons and what must be said beside them, or what has become of the row.
func choices(it *item.Item, c channel, barred error) (notes []string, buttons []slack.BlockElement) {
	row, reader := it.Row(), c.principal()
	switch {
	case row.Offer == nil:
		return outcome(it), nil
	case !access.May(reader, access.Decide), row.Decider != "" && row.Decider != reader.PersonID:
		return nil, nil
	case barred != nil:
		return []string{barred.Error()}, nil
	}
	for i, option := range row.Offer.Options {
		pick := api.NewAnswer{Offer: row.Offer.ID, Option: i + 1}
		if c.mayPick(it, pick) != nil {
			continue
		}
		text := fmt.Sprintf("%d. %s", pick.Option, auth.Tidy(option.Text))
		if option.Action == api.ActionMerge {
			text += " (merges)"
		}
		label := slackutilsx.EscapeMessage(text)
		if utf8.RuneCountInString(label) > maxLabel {
			notes, label = append(notes, text), fmt.Sprintf("Option %d", pick.Option)
		}
		value := fmt.Sprintf("%s %s %d", it.ID, pick.Offer, pick.Option)
		button := slack.NewButtonBlockElement(fmt.Sprint("pick.", pick.Option), value, slack.NewTextBlockObject(slack.PlainTextType, label, false, false))
		if option.Recommended {
			button.Style = slack.StylePrimary
		}
		buttons = append(buttons, button)
	}
	return notes, buttons
}

func outcome(it *item.Item) []string {
	switch {
	case it.Lane == api.LaneInbox:
		return nil
	case it.Spent != nil && !it.Closed:
		return []string{it.Spent.By + " answered: " + auth.Tidy(it.Spent.Text)}
	case it.Closed:
		return []string{"Closed."}
	default:
		return []string{"This is not waiting for an answer."}
	}
}
