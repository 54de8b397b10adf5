package source_test

import (
	"net/http"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/hook/source"
)

func FuzzAnyDeliveryMakesARowThatCanBeFiled(f *testing.F) {
	f.Add("application/json", `{"action": "opened", "issue": {"title": "a\u0000\ud800"}, "list": [{"n": 1e999}]}`, `{{list.*.n | "none"}}`)
	f.Add("text/plain; charset=utf-16", "t\x00\x00\xd8", "{{text}}\r\n")
	f.Add("", "title=90%&payload=%7B%7D", "")
	f.Add("multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=title\r\n\r\nt\r\n--b--", "{{.TITLE}}")
	f.Fuzz(func(t *testing.T, contentType, body, template string) {
		if source.CheckTemplate("body", &template) != nil {
			template = ""
		}
		header, payload := http.Header{"X-Github-Event": {"issues"}}, source.Parse(contentType, []byte(body))
		hook := api.Hook{Name: "h", HookRules: api.HookRules{Title: template, Body: template, Key: template}}
		for _, s := range source.All() {
			require.False(t, s.Verify(header, []byte(body), "secret"))
			d := s.Draft(hook, s.Event(header, payload), payload)
			require.NotEmpty(t, d.Title)
			require.LessOrEqual(t, utf8.RuneCountInString(d.Title), api.MaxTitle)
			require.LessOrEqual(t, len(d.Body), api.MaxText)
			for _, text := range []string{d.Event, d.Key, d.Title, d.Body} {
				require.Equal(t, api.Clean(text), text)
			}
		}
	})
}
