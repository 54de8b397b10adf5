package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFlagHasAVariableAndIsDocumented(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../../docs/*.md")
	require.NoError(t, err)
	var docs string
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		docs += string(text)
	}

	flags := map[string][]string{}
	require.NoError(t, kong.Visit(newParser().Model, func(visited kong.Visitable, next kong.Next) error {
		if node, ok := visited.(*kong.Node); ok && node.Parent != nil && !node.Hidden {
			name := commandName(node)
			flags[name] = nil
			for _, flag := range node.Flags {
				flags[name] = append(flags[name], flag.Name)
				assert.NotEmpty(t, variables(name, flag.Name))
				assert.True(t, strings.Contains(docs, "--"+flag.Name), "intray %s --%s is in no page", name, flag.Name)
			}
		}
		return next(nil)
	}))
	for command, short := range shortToo {
		assert.Subset(t, flags[command], strings.Fields(short), command)
	}
	for command := range examples {
		if command != "" {
			assert.Contains(t, flags, command)
		}
	}
	for command := range headings {
		assert.Contains(t, flags, command)
	}
}
