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

	flags, set := map[string][]string{}, map[string][]string{}
	require.NoError(t, kong.Visit(newParser(&commands{}).Model, func(visited kong.Visitable, next kong.Next) error {
		if node, ok := visited.(*kong.Node); ok && node.Parent != nil && !node.Hidden {
			name := commandName(node)
			flags[name] = nil
			for _, argument := range node.Positional {
				assert.Empty(t, argument.Tag.Envs, "the help of intray %s would show this as a variable", name)
			}
			for _, flag := range node.Flags {
				flags[name] = append(flags[name], flag.Name)
				set[name+" --"+flag.Name] = variables(name, flag)
				documented := strings.Contains(docs, "--"+flag.Name) // assert.Contains would print every page
				assert.True(t, documented, "intray %s --%s is in no page", name, flag.Name)
			}
		}
		return next(nil)
	}))
	assert.Equal(t, []string{"INTRAY_DATABASE_URL"}, set["serve --database-url"])
	assert.Equal(t, []string{"INTRAY_URL"}, set["edit --url"])
	assert.Equal(t, []string{"INTRAY_EDIT_TITLE"}, set["edit --title"])
	assert.Equal(t, []string{"INTRAY_ADD_PROJECT", "INTRAY_PROJECT"}, set["add --project"])
	assert.Equal(t, []string{"INTRAY_ADMIN_RESTORE_REPLACE"}, set["admin restore --replace"])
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
