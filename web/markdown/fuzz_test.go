package markdown_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/markdown"
)

var (
	anyTag  = regexp.MustCompile(`<[^>]*>?`)
	safeTag = regexp.MustCompile(`^</?(p|br|hr|h[1-6]|em|strong|del|code|pre|blockquote|[ou]l|li|table|thead|tbody|t[rhd]|input|a|span)` +
		`( (href="(?i:https?:|mailto:)[^"<]*"|(class|rel|target|title|start|align|tabindex|type|checked|disabled|aria-label)="[^"<]*"))*>$`)
)

func FuzzOnlyHarmlessTagsComeOut(f *testing.F) {
	f.Add("# a\n[b](javascript:c) ![d](https://example.com/e \"f\") <script>g</script> www.example.com\n\n- [x] h\n\n|i|\n|-:|\n\n```j\" onload=\"k\n\x00")
	f.Fuzz(func(t *testing.T, source string) {
		markup, _ := markdown.Render(source, 4<<10)
		require.Equal(t, api.Clean(markup), markup)
		for _, tag := range anyTag.FindAllString(markup, -1) {
			require.Regexp(t, safeTag, tag)
		}
	})
}
