package connect

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAnEditOfJSONIsUndoneToTheByte(f *testing.F) {
	for _, text := range []string{"", "{ }", ownJSON, `{"mcpServers":1,"mcpServers":{ }}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const pointer = "/mcpServers/intray"
		edited, taken := &file{text: text, origin: &origin{Empty: map[string]string{}}}, false
		err := editJSON(edited, func(d *document) error {
			taken = d.find(pointer) != nil
			return d.set(pointer, map[string]string{"url": "u"})
		})
		if err != nil || taken {
			return
		}
		require.True(t, json.Valid([]byte(edited.text)), edited.text)
		require.NoError(t, editJSON(edited, func(d *document) error {
			d.unset(pointer)
			return nil
		}))
		require.Equal(t, text, edited.text)
	})
}

func FuzzAnEditOfTOMLIsUndoneToTheByte(f *testing.F) {
	for _, text := range []string{"", "a = 1", "[mcp_servers]\n", ownTOML, strings.ReplaceAll(ownTOML, "\n", "\r\n")} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		key, edited := []string{"mcp_servers", "intray"}, &file{text: text, origin: &origin{}}
		if table, err := findTable(text, key); table != nil || err != nil || appendTable(edited, key, map[string]string{"url": "u"}) != nil {
			return
		}
		require.NoError(t, removeTable(edited, key))
		require.Equal(t, text, edited.text)
	})
}
