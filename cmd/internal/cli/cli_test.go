package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFlagHasAVariableAndIsDocumented(t *testing.T) {
	t.Parallel()
	docs, err := os.ReadFile("../../../docs/commands.md")
	require.NoError(t, err)

	var flags int
	require.NoError(t, kong.Visit(newParser().Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && flag.Name != "help" {
			flags++
			assert.Equal(t, []string{"INTRAY_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}, flag.Envs)
			assert.Contains(t, string(docs), "--"+flag.Name)
		}
		return next(nil)
	}))
	assert.NotZero(t, flags)
}
