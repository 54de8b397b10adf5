package route

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzMeasureAgreesWithTheDecoder(f *testing.F) {
	f.Add(`{"a\\": ["[,\"{", {}, [[1, null]]]}`)
	f.Fuzz(func(t *testing.T, text string) {
		values, deepest := measure([]byte(text))
		if !json.Valid([]byte(text)) {
			return
		}
		var tokens, depth, want int
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			switch tokens++; token {
			case json.Delim('['), json.Delim('{'):
				depth, want = depth+1, max(want, depth+1)
			case json.Delim(']'), json.Delim('}'):
				depth, tokens = depth-1, tokens-1
			}
		}
		require.Equal(t, want, deepest)
		require.LessOrEqual(t, values, tokens)
		require.LessOrEqual(t, tokens, 2*values+1, "a value may have a name")
	})
}
