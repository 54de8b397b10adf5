package service_test

import (
	"encoding/xml"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/worker/service"
)

func describe(t *testing.T, system string) []byte {
	t.Helper()
	manager, err := service.For(system, []string{"HOME=" + t.TempDir()})
	require.NoError(t, err)
	require.ErrorContains(t, manager.Write([]string{"/bin/true", "a\nExecStartPost=/bin/false"}, nil), "line break")
	require.NoError(t, manager.Write([]string{"/bin/true", `<100% "$HOME" \ & more>`}, []string{`PATH=/a b/$c%<`}))
	text, err := os.ReadFile(manager.File)
	require.NoError(t, err)
	return text
}

func TestUnitKeepsWordsAsTheyAre(t *testing.T) {
	t.Parallel()
	assert.Contains(t, string(describe(t, "linux")), `ExecStart="/bin/true" \
  "<100%% \"$$HOME\" \\ & more>"
Environment="PATH=/a b/$c%%<"
`)
}

func TestPropertyListKeepsWordsAsTheyAre(t *testing.T) {
	t.Parallel()
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
	}
	require.NoError(t, xml.Unmarshal(describe(t, "darwin"), &plist))
	assert.Equal(t, []string{"/bin/true", `<100% "$HOME" \ & more>`}, plist.Arguments)
	assert.Equal(t, []string{`/a b/$c%<`}, plist.Values)
}
