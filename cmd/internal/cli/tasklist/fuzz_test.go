package tasklist_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/cli/tasklist"
)

func FuzzAListIsInOrderAndTheSameFromWindows(f *testing.F) {
	f.Add("# Shop\n- [ ] One\n  more\n  - Two\n- [x] Done\n")
	f.Add("id;title;parent;status\n1;\"One\nline\";2;open\n2;Two;;open\n")
	f.Add("{\"title\": \"One\", \"key\": \"a\"}\n{\"title\": \"Two\", \"parent\": \"a\"}\n")
	f.Fuzz(func(t *testing.T, text string) {
		list, err := tasklist.Read(strings.NewReader(text), "tasks", tasklist.Auto)
		if err != nil {
			return
		}
		for i, task := range list.Tasks {
			require.True(t, 0 <= task.Parent && task.Parent <= i, "a parent comes first")
			require.Positive(t, task.Line)
		}
		if utf8.ValidString(text) && !strings.ContainsAny(text, "\r\ufeff") {
			saved, err := tasklist.Read(strings.NewReader("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), "tasks", tasklist.Auto)
			require.NoError(t, err)
			require.Equal(t, list, saved)
		}
	})
}
