package prose_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

func TestAdvise(t *testing.T) {
	t.Parallel()
	best := api.Option{Text: "Best", Recommended: true}
	for name, c := range map[string]struct {
		title, text string
		options     []api.Option
		want        string
	}{
		"nothing":               {},
		"good":                  {title: "Retry", text: "It works. " + strings.Repeat("More ", 50), options: append(replies("a"), best)},
		"long opening":          {text: strings.Repeat("word ", 23) + "end.", want: "opening"},
		"title repeated":        {title: "Fix login", text: "Fix login: done.", want: "opening"},
		"dash":                  {text: "Done — mostly.", want: "dash"},
		"dash in a heading":     {text: "# A &mdash; b", want: "dash"},
		"dash in the title":     {title: "A — b", want: "dash"},
		"dash in an option":     {options: []api.Option{{Text: "A — b", Recommended: true}}, want: "dash"},
		"dash in code":          {title: "Print `—`", text: "See `—`.\n\n```\n—\n```\n\n    —"},
		"five entries":          {text: strings.Repeat("- a\n", 5)},
		"six entries":           {text: strings.Repeat("- a\n", 6), want: "list"},
		"six options":           {options: append(replies("a", "b", "c", "d", "e"), best), want: "list"},
		"none recommended":      {options: replies("a", "b"), want: "recommended"},
		"two recommended":       {options: []api.Option{best, best}, want: "recommended"},
		"options from the text": {text: "Go — now?\n## Options\n" + strings.Repeat("1. a\n", 6), want: "dash list recommended"},
	} {
		var rules []string
		for _, advice := range prose.Advise(c.title, c.text, c.options) {
			assert.NotEmpty(t, advice.Message, name)
			rules = append(rules, advice.Rule)
		}
		assert.Equal(t, c.want, strings.Join(rules, " "), name)
	}
}

func TestAsks(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"":                              false,
		"Merged.":                       false,
		"Merge it?":                     true,
		"**Merge it?** It is ready.":    true,
		"合并吗？好。":                        true,
		"## Options\n1. Merge":          true,
		"See https://example.com/?a=b.": false,
		"It runs `a ? b : c` and `x?`":  false,
		"```\nwhy?\n```":                false,
	} {
		assert.Equal(t, want, prose.Asks(text), text)
	}
}
