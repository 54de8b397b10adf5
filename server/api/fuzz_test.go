package api_test

import (
	"encoding/base64"
	"maps"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func FuzzAMaskLeavesNoCopyOfItsValue(f *testing.F) {
	f.Add("a long \"value\"/é", "key=", "\n")
	f.Add("aaaaaaaaa", "aaaa", "aaaaaaaa")
	f.Add("first line\nsecond line", "", "=")
	f.Fuzz(func(t *testing.T, value, before, after string) {
		if len(value) < api.MinSecret {
			return
		}
		mask := api.NewMask(maps.All(map[string]string{"NAME": value}))
		for _, form := range []string{value, url.QueryEscape(value), base64.StdEncoding.EncodeToString([]byte(value))} {
			for shown := range strings.SplitSeq(mask.Hide(before+form+after), "[secret:NAME]") {
				require.NotContains(t, shown, form)
			}
		}
	})
}

func FuzzClippedTextFitsAndCanBeStored(f *testing.F) {
	f.Add(strings.Repeat("語\x00\xff", 20), uint8(1))
	f.Fuzz(func(t *testing.T, text string, extra uint8) {
		limit := 20 + int(extra)
		clipped := api.Clip(text, limit)
		require.LessOrEqual(t, len(clipped), limit)
		require.Equal(t, api.Clean(clipped), clipped)
		require.True(t, clipped == api.Clean(text) || api.Clipped(clipped))
	})
}
