package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	filingTimeout  = 30 * time.Second
	recommendation = " (Recommended)"
)

// Filed is what the model is told once its question is an ask.
const Filed = "The question is in the team's inbox. Don't wait: do what doesn't depend on the answer, then end your turn. The answer comes in a later brief."

// Question is what a model put to its runtime's own question tool.
type Question struct {
	Text    string
	Options []string
}

// File makes the questions one ordinary ask, and gives what to tell the model.
// Only a lone question keeps its options as keys, since one pick settles an ask.
func (j Job) File(ctx context.Context, questions []Question) string {
	if len(questions) == 0 {
		return "There was no question in that."
	}
	ctx, cancel := context.WithTimeout(ctx, filingTimeout)
	defer cancel()
	if _, err := j.Server.File(ctx, askFor(questions)); err != nil {
		return fmt.Sprintf("The question reached nobody: %v Use the ask tool of the intray server instead.", err)
	}
	return Filed
}

func askFor(questions []Question) api.NewItem {
	first := questions[0]
	ask := api.NewItem{Kind: api.KindQuestion, Title: cmp.Or(api.Line(first.Text, api.MaxTitle), "The agent has a question")}
	if len(questions) == 1 && len(first.Options) <= api.MaxOptions {
		for _, option := range first.Options {
			text, recommended := strings.CutSuffix(option, recommendation)
			ask.Options = append(ask.Options, api.Option{Text: api.Line(text, api.MaxOptionText), Recommended: recommended})
		}
		if ask.Title != first.Text {
			ask.Body = api.Clip(first.Text, api.MaxText)
		}
		return ask
	}
	var body strings.Builder
	for _, question := range questions {
		fmt.Fprintf(&body, "%s\n\n", question.Text)
		for _, option := range question.Options {
			fmt.Fprintf(&body, "- %s\n", option)
		}
		body.WriteString("\n")
	}
	ask.Body = api.Clip(body.String(), api.MaxText)
	return ask
}

// Choice is a question with described options, in the form that the CLIs share.
type Choice struct {
	ID, Question string
	Options      []struct{ Label, Description string }
}

// Questions joins each option's label and description, and keeps a mark of
// recommendation at the end.
func Questions(choices []Choice) []Question {
	questions := make([]Question, len(choices))
	for i, choice := range choices {
		questions[i].Text = choice.Question
		for _, option := range choice.Options {
			text, recommended := strings.CutSuffix(option.Label, recommendation)
			if option.Description != "" {
				text += ": " + option.Description
			}
			if recommended {
				text += recommendation
			}
			questions[i].Options = append(questions[i].Options, text)
		}
	}
	return questions
}
