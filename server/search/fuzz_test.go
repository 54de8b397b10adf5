package search

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzWordsAreSafeInAQueryAndFoundInAnyText(f *testing.F) {
	f.Add("Crème BRÛLÉE's a:* & !b\x00\xff 東京タワー ㍿ ﬁn ǅ")
	f.Fuzz(func(t *testing.T, text string) {
		found := slices.Collect(words(text))
		for _, word := range found {
			require.True(t, utf8.ValidString(word) && len(word) <= maxWord, "%q", word)
			require.Regexp(t, `^[\pL\pN\pM]+$`, word)
		}
		require.Equal(t, slices.Concat([]string{"before"}, found, []string{"after"}), slices.Collect(words("before "+text+" after")))
	})
}
