package logs_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/logs"
)

func FuzzNoNeighbourKeepsASecretInTheLog(f *testing.F) {
	const secret = "abcdefghijklmnopqrstuvwxyz"
	f.Add(`Post "`, "\": EOF\nforged line")
	f.Add("https://example.com ", "@")
	f.Fuzz(func(t *testing.T, before, after string) {
		if strings.Contains(before+after, secret) {
			return
		}
		for _, form := range []string{"intray_agent_%", "postgres://me:%@db/a", "https://example.com/hook/%", "password=%"} {
			var out strings.Builder
			logs.New(&out, logs.Text, slog.LevelInfo).Error("Trouble", "error", errors.New(before+" "+strings.Replace(form, "%", secret, 1)+after))
			require.NotContains(t, out.String(), secret)
			require.Equal(t, 1, strings.Count(out.String(), "\n"))
		}
	})
}
