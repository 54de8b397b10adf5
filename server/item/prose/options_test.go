package prose_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

func replies(texts ...string) []api.Option {
	var options []api.Option
	for _, text := range texts {
		options = append(options, api.Option{Text: text, Action: api.ActionReply})
	}
	return options
}

func TestOptionsAreFoundAndHidden(t *testing.T) {
	t.Parallel()
	for _, section := range []string{
		"## Options\n1. Merge it\n2. Wait",
		"# OPTIONS:\n\n1. Merge it\n\n2. Wait\n",
		"**Options**\n1. Merge it\n2. Wait",
		"**options:**\n\n1. **Merge** `it`\n2. Wait",
		"__Options__:\n1. Merge it\n1. Wait",
		"Options\n-------\n1. Merge it\n2. Wait",
		"## Options\n1) Merge it\n2) Wait",
		"## Options\r\n\r\n1. Merge it\r\n2. Wait\r\n",
		"## Options\n1. Merge\n   it\n2. Wait",
		"## Options\n1. Merge\nit\n2. Wait",
	} {
		for _, before := range []string{"Ready?", "- ```\n  code\n  ```", strings.Repeat("Long.\n\n", 100_000) + "Ready?"} {
			text := before + "\n\n" + section
			assert.Equal(t, replies("Merge it", "Wait"), prose.Options(text), section)
			assert.Len(t, prose.WithoutOptions(text), len(before), section)
		}
		for _, after := range []string{"Thanks.", "## Notes", "```\ncode\n```", "---", "> Quote", "- a", "| a |\n| - |\n| 1 |"} {
			assert.Equal(t, "Ready?\n\n"+after, prose.WithoutOptions("Ready?\n\n"+section+"\n\n"+after), section)
		}
	}
}

func TestNoOptions(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"",
		"## Adoption plan\n1. One",
		"## Optional steps\n1. One",
		"```\n## Options\n1. One\n```",
		"````md\n```\n## Options\n1. One\n```\n````",
		"~~~\n## Options\n1. One",
		"    ## Options\n    1. One",
		"> ## Options\n> 1. One",
		"Options\n1. One",
		"## Options\n- One",
		"## Options\n3 remain.",
		"## Options",
	} {
		assert.Nil(t, prose.Options(text), text)
		assert.Equal(t, text, prose.WithoutOptions(text))
	}
}

func TestRecommendedLeavesTheText(t *testing.T) {
	t.Parallel()
	want := replies("Merge it, today", "Wait", "Drop it")
	want[0].Recommended, want[2].Recommended = true, true
	assert.Equal(t, want, prose.Options("## Options\n1. Merge it (Recommended), today\n2. Wait\n3. **(RECOMMENDED)** Drop it"))
}

func TestTheLastSectionCounts(t *testing.T) {
	t.Parallel()
	assert.Equal(t, replies("New"), prose.Options("## Options\n1. Old\n\n## Options\n1. New\n\n## Options\nNone."))
}

func TestASectionThatSaysMoreStays(t *testing.T) {
	t.Parallel()
	for entries, want := range map[string][]api.Option{
		"1. Merge\n   - it is risky":          replies("Merge"),
		"1. Run\n   ```\n   rm -r x\n   ```":  replies("Run"),
		"1. Read [this](https://example.com)": replies("Read this"),
		"1. Use ![a chart](a.png)":            replies("Use"),
		"1. " + strings.Repeat("é", 501):      replies(strings.Repeat("é", 499) + "…"),
		strings.Repeat("1. a\n", 10):          replies(strings.Fields(strings.Repeat("a ", 9))...),
	} {
		text := "## Options\n" + entries
		assert.Equal(t, want, prose.Options(text))
		assert.Equal(t, text, prose.WithoutOptions(text))
	}
}
