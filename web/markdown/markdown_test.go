package markdown_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/markdown"
)

const limit = 8 << 10

func TestRender(t *testing.T) {
	t.Parallel()
	const outward = `" target="_blank" rel="noopener noreferrer">`
	for source, want := range map[string]string{
		"**a** `b`\nc":                     "<p><strong>a</strong> <code>b</code><br>\nc</p>",
		"<script>alert(1)</script>":        "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"a <img src=x onerror=alert(1)>":   "<p>a &lt;img src=x onerror=alert(1)&gt;</p>",
		"[a](javascript:alert(1))":         "<p>a</p>",
		"[a](&#106;avascript:alert(1))":    "<p>a</p>",
		"<javascript:alert(1)>":            "<p>javascript:alert(1)</p>",
		"[a](//example.com) [b](src/b.go)": "<p>a b</p>",
		"![a](data:image/png;base64,AAAA)": `<p><span class="image">a</span></p>`,
		"![a](https://example.com/a.png)":  `<p><a href="https://example.com/a.png` + outward + `<span class="image">a</span></a></p>`,
		`[a](https://example.com/"x="y)`:   `<p><a href="https://example.com/%22x=%22y` + outward + `a</a></p>`,
		"See https://example.com.":         `<p>See <a href="https://example.com` + outward + `https://example.com</a>.</p>`,
		"```\"><b>\nx\n```":                "<pre tabindex=\"0\"><code class=\"language-&quot;&gt;&lt;b&gt;\">x\n</code></pre>",
		"| a |\n| -: |":                    "<table tabindex=\"0\">\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>",
		"\uFEFF# a\xff":                    "<h1>a\uFFFD</h1>",
		strings.Repeat(">", 30):            `<pre tabindex="0">` + strings.Repeat("&gt;", 30) + "</pre>",
	} {
		got, whole := markdown.Render(source, limit)
		assert.Equal(t, want, strings.TrimSpace(got))
		assert.True(t, whole, source)
	}
}

func TestAddressesThatNameFiles(t *testing.T) {
	t.Parallel()
	files := []markdown.File{
		{Name: "a.png", Page: "/1", Image: "/1.png"},
		{Name: "new/a.png", Page: "/2", Image: "/2.png"},
		{Name: `my <b> (1).csv`, Page: "/3"},
		{Name: "a.png", Page: "/parent", Image: "/parent.png"},
	}
	for source, want := range map[string]string{
		`![*the* "cart"](a.png)`:          `<a href="/1"><img src="/1.png" alt="the &#34;cart&#34;" loading="lazy"></a>`,
		"![](/tmp/artifacts/new/a.png)":   `<a href="/2"><img src="/2.png" alt="new/a.png" loading="lazy"></a>`,
		"[see](./a.png)":                  `<a href="/1">see</a>`,
		`[data](<my \<b\> (1).csv>)`:      `<a href="/3">data</a>`,
		"![](my%20%3Cb%3E%20%281%29.csv)": `<a href="/3">my &lt;b&gt; (1).csv</a>`,
		"![b](ba.png)":                    `<span class="image">b</span>`,
		"![b](https://example.com/a.png)": `<a href="https://example.com/a.png" target="_blank" rel="noopener noreferrer"><span class="image">b</span></a>`,
	} {
		got, _ := markdown.Render(source, limit, files...)
		assert.Equal(t, "<p>"+want+"</p>\n", got)
	}
}

func TestHugeTextIsCut(t *testing.T) {
	t.Parallel()
	definition := "[a]: https://example.com/" + strings.Repeat("x", limit/2) + "\n\n"
	wideTable := strings.Repeat("|a", 400) + "\n" + strings.Repeat("|-", 400) + "\n"
	for _, start := range []string{"", definition, wideTable} {
		for _, piece := range []string{"a", "長", "a\n", ">", "- ", "[a](", "*a ", "[a]\n\n"} {
			got, whole := markdown.Render(start+strings.Repeat(piece, api.MaxText/len(piece)), limit)
			assert.False(t, whole)
			assert.Less(t, len(got), 20*limit, piece)
			assert.True(t, utf8.ValidString(got))
		}
	}
}

func TestABrowserGetsFewBoxesToLayOut(t *testing.T) {
	t.Parallel()
	for _, piece := range []string{"a\n", "a\n\n", "- a\n", "    a\r", "|a|a|a|a|a|a|a|a\n|-|-|-|-|-|-|-|-\n"} {
		got, _ := markdown.Render(strings.Repeat(piece, limit), limit)
		assert.Less(t, strings.Count(got, "\n")+strings.Count(got, "\r"), limit/8, piece)
	}
}
