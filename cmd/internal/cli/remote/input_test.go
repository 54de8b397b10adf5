package remote

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestTextIsReadAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	for name, saved := range map[string]string{
		"plain":   "é\nb\n",
		"BOM":     "\xef\xbb\xbfé\nb\n",
		"CRLF":    "é\r\nb\r\n",
		"CR":      "é\rb\r",
		"UTF-16":  "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00",
		"UTF16BE": "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		text, err := readText(strings.NewReader(saved))
		require.NoError(t, err, name)
		assert.Equal(t, "é\nb\n", text, name)
	}
}

func TestTextThatWouldBeDamagedIsRefused(t *testing.T) {
	t.Parallel()
	for saved, want := range map[string]string{
		"caf\xe9":                             "not UTF-8",
		"a\x00b\x00":                          "NUL byte",
		strings.Repeat("x", api.MaxText+1):    "limit of 1 MiB",
		strings.Repeat("\r\n", api.MaxText+1): "limit of 1 MiB",
	} {
		_, err := readText(strings.NewReader(saved))
		assert.ErrorContains(t, err, want)
	}
}
