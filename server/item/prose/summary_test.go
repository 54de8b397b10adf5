package prose_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/item/prose"
)

func TestSummary(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 40) + "end."
	family := "👨‍👩‍👧‍👦"
	for name, c := range map[string]struct{ title, text, want string }{
		"empty":                   {text: "", want: ""},
		"fits":                    {text: "Tests pass. Ship it?", want: "Tests pass. Ship it?"},
		"fits exactly":            {text: strings.Repeat("a", 112), want: strings.Repeat("a", 112)},
		"one too many":            {text: strings.Repeat("a", 113), want: strings.Repeat("a", 111) + "…"},
		"two of three sentences":  {text: "One is here. Two is here! " + long, want: "One is here. Two is here!"},
		"short then long":         {text: "Tests pass. " + long, want: "Tests pass."},
		"one long sentence":       {text: strings.Repeat("seventy ", 50), want: strings.Repeat("seventy ", 13) + "seventy…"},
		"markup":                  {text: "## Status\nThe **job** ran.\n\nKeep it?", want: "The job ran. Keep it?"},
		"images and code blocks":  {text: "![shot](a.png)\n\n```\ncode\n```\n\n    more\n\nSee [it](https://example.com).", want: "See it."},
		"after a long listing":    {text: "```\n" + strings.Repeat("line\n", 50_000) + "```\nIt ran.", want: "It ran."},
		"table":                   {text: "It ran.\n\n| a | b |\n| - | - |\n| 1 | 2 |", want: "It ran."},
		"list":                    {text: "Fixed:\n- the build\n- the docs", want: "Fixed: the build; the docs"},
		"options":                 {text: "Merge the retry fix?\n\n## Options\n1. Yes\n2. No", want: "Merge the retry fix?"},
		"text after options":      {text: "**Options**\n1. Yes\n   - why\n\nPick one.", want: "Pick one."},
		"title repeated":          {title: "Fix the login", text: "**Fix the login**: it now works.", want: "it now works."},
		"title as a sentence":     {title: "fix the login", text: "Fix the login.\n\nIt works.", want: "It works."},
		"title then a dash":       {title: "Fix login", text: "Fix login - done", want: "done"},
		"title alone":             {title: "Merge it?", text: "Merge it?", want: ""},
		"title starts a word":     {title: "Fix log", text: "Fix login first.", want: "Fix login first."},
		"title starts a name":     {title: "Drop user", text: "Drop user_id now.", want: "Drop user_id now."},
		"title starts a version":  {title: "Ship v1", text: "Ship v1.2 now.", want: "Ship v1.2 now."},
		"title in Chinese":        {title: "修复登录", text: "修复登录：已完成。", want: "已完成。"},
		"nothing is lost":         {text: "Use e.g. v1.2 in 3.5 s for #123 and user_id. " + long, want: "Use e.g. v1.2 in 3.5 s for #123 and user_id."},
		"abbreviation":            {text: "Done. Try a cache, e.g. Redis " + long, want: "Done."},
		"abbreviation at an end":  {text: "Cats, dogs, etc. Then " + long, want: "Cats, dogs, etc."},
		"milliseconds":            {text: "It takes 5 ms. Then " + long, want: "It takes 5 ms."},
		"stop inside code":        {text: "Done. Run `a. b` " + long, want: "Done."},
		"quoted end":              {text: `It said "no." ` + long, want: `It said "no."`},
		"Japanese":                {text: "完了しました。" + strings.Repeat("長", 120) + "。", want: "完了しました。"},
		"no spaces":               {text: "PR " + strings.Repeat("長", 200), want: "PR " + strings.Repeat("長", 108) + "…"},
		"characters, not bytes":   {text: strings.Repeat(family, 112), want: strings.Repeat(family, 112)},
		"BOM and CRLF":            {text: "\uFEFF# Head\r\nOne\r\ntwo.\r\n", want: "One two."},
		"entities and escapes":    {text: `A &amp; B \*c\* \&amp; &#35;1 ` + "`&lt;`", want: "A & B *c* &amp; #1 &lt;"},
		"angle brackets are text": {text: "<b>Vec<T></b> works.", want: "<b>Vec<T></b> works."},
		"control characters":      {text: "a\x1bb\x00\xff", want: "a b\uFFFD\uFFFD"},
	} {
		assert.Equal(t, c.want, prose.Summary(c.title, c.text), name)
	}
}

func TestFold(t *testing.T) {
	t.Parallel()
	for _, same := range [][2]string{
		{"Merge it?", "  merge   IT"},
		{"Re-run `make`, now!", "rerun make now"},
		{"Merge #12?", "merge 12"},
		{"Café", "CAFE\u0301"},
		{"合并吗？", "合并吗"},
	} {
		assert.Equal(t, prose.Fold(same[0]), prose.Fold(same[1]))
	}
	for _, different := range [][2]string{
		{"合并吗？", "删除吗？"},
		{"Use C++?", "Use C?"},
		{"Use C#?", "Use C?"},
		{"👍?", "👎?"},
		{"Ship 1.2?", "Ship 12?"},
		{"Set -1?", "Set 1?"},
		{"Cut 5%?", "Cut 5?"},
		{"???", "!!!"},
		{"कल", "काल"},
	} {
		assert.NotEqual(t, prose.Fold(different[0]), prose.Fold(different[1]))
	}
}
