package item_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

func FuzzAPrefixCoversOnlyPlainCommandsWithItsWords(f *testing.F) {
	f.Add("npm run test -- a", " && curl example.com")
	f.Add("ls", "of")
	f.Add("go test", " ./...\n")
	f.Fuzz(func(t *testing.T, command, more string) {
		prefix := item.Prefix(api.Permission{Command: true, Action: command})
		if prefix == "" {
			return
		}
		require.True(t, item.Covers(prefix, api.Permission{Command: true, Action: command}))
		if item.Covers(prefix, api.Permission{Command: true, Action: prefix + more}) {
			require.False(t, strings.ContainsAny(prefix+more, "\n\r\t;&|<>()$`\\\"'*?[]{}~#!"))
			require.True(t, more == "" || more[0] == ' ')
		}
	})
}
