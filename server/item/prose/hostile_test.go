package prose_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

// hostile holds pieces that cost a parser dearly when repeated.
var hostile = []string{
	">", "- ", "1. ", "[", "[a](", "![[]()", "*", "*a ", "a_b* ", "`a``", "<", "&#", "\\", "\u0301", "🇦", "\n", " \n",
	"a\n", "a", ". ", "e.g. ", "?", "|a\n|-\n", "[a]: b\n", "```\n", "## Options\n1. a\n", "options\n", "\xff", "\r",
}

func fill(piece string) string { return strings.Repeat(piece, api.MaxText/len(piece)) }

func checkBounds(t *testing.T, title, text string) {
	t.Helper()
	summary := prose.Summary(title, text)
	assert.LessOrEqual(t, uniseg.GraphemeClusterCount(summary), 112)
	assert.LessOrEqual(t, len(summary), 3<<10)
	assert.Equal(t, api.Clean(summary), summary)

	options := prose.Options(text)
	assert.LessOrEqual(t, len(options), api.MaxOptions)
	for _, option := range options {
		assert.NotEmpty(t, option.Text)
		assert.Equal(t, api.Clean(option.Text), option.Text)
		assert.LessOrEqual(t, utf8.RuneCountInString(option.Text), api.MaxOptionText)
	}
	assert.LessOrEqual(t, len(prose.WithoutOptions(text)), len(text))
	assert.LessOrEqual(t, len(prose.Advise(title, text, nil)), 4)
	assert.True(t, options == nil || prose.Asks(text))
}

func TestHostileTextStaysBounded(t *testing.T) {
	t.Parallel()
	for _, piece := range hostile {
		checkBounds(t, "a", fill(piece))
		checkBounds(t, "a", "## Options\n1. a"+fill(piece))
		checkBounds(t, "a", fill(piece)+"## Options\n1. a")
	}
}

func TestAffordableStopsAtCostNotSize(t *testing.T) {
	t.Parallel()
	const budget = 2_000_000
	ordinary := strings.Repeat("An *ordinary* paragraph with `code`, and a good many plain words in it.\n\n", 100)
	assert.Equal(t, ordinary, prose.Affordable(ordinary, budget))
	for _, costly := range []string{
		strings.Repeat("[a](", 1000),
		strings.Repeat(">", 4000),
		strings.Repeat("- ", 400) + strings.Repeat("\n", 1000),
		strings.Repeat("|a", 200) + "\n" + strings.Repeat("|-", 200) + strings.Repeat("\na", 200),
	} {
		assert.Less(t, len(prose.Affordable(costly, budget)), len(costly), costly[:8])
	}
}

func FuzzText(f *testing.F) {
	f.Add("Title", "Title. **One** e.g. `two`?\n\n## Options\n1. a (recommended)\n2. [b](c)\n\nEnd")
	f.Add("題", "\uFEFFOptions\r\n===\r\n1) 題。\n```\n\x00")
	f.Fuzz(checkBounds)
}

func BenchmarkText(b *testing.B) {
	run := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				prose.Summary("Title", text)
			}
		})
	}
	run("empty", "")
	run("plain", "Step 12 of the migration is done.")
	for _, piece := range hostile {
		run(piece, fill(piece))
	}
}
