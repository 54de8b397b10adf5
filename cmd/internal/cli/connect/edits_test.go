package connect

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/cli/datadir"
)

var everything = wanted{tools: true, program: "/opt/my tools/intray"}

// settings gives a connection that isn't made yet, to a CLI whose two files hold these texts.
func settings(t *testing.T, runtime, servers, hooks string) *Connection {
	t.Helper()
	home := t.TempDir()
	c, err := At(filepath.Join(home, "it's data"), Place{Runtime: runtime, Home: home, Servers: home + "/servers", Hooks: home + "/hooks"})
	require.NoError(t, err)
	c.Login = datadir.Login{URL: "https://intray.example.com", Workspace: "acme", Token: "secret"}
	write(t, c.Servers, servers)
	write(t, c.Hooks, hooks)
	return c
}

// apply edits the files as a run of its own would, and gives how many it changed.
func apply(t *testing.T, c *Connection, want wanted) int {
	t.Helper()
	files, err := c.plan(want)
	require.NoError(t, err)
	require.NoError(t, c.makeDirs(files))
	_, err = c.save()
	require.NoError(t, err)
	require.NoError(t, writeAll(files))
	saved, err := load(c.dir)
	require.NoError(t, err)
	*c = *saved
	return len(files)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

const (
	ownJSON = `{
	"z": 1e400, "a": "\u00e9<",
	"mcpServers": {"own": {"command": "x"} },
	"hooks": {
		"Stop": [ {"hooks": [{"type": "command", "command": "say done"}]} ],
		"PostToolUse": [ ]
	}
}
`
	ownTOML = "# Mine.\nz = 1 # too\nnote = '''\n[mcp_servers.intray]\n'''\n\n[mcp_servers.own]\ncommand = \"x\"\n\n# The end.\n"
)

func TestDisconnectingGivesBackTheSameBytes(t *testing.T) {
	t.Parallel()
	windows := func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
	for runtime, texts := range map[string][]string{
		"claude": {"", " \n", "{}", "{ }\n", `{"mcpServers":{},"hooks":{"Stop":[]}}`, `{"hooks":1,"hooks":{}}`, ownJSON, windows(ownJSON)},
		"codex":  {"", "\n", "a = 1", "# only", "a = 1\n\n", "[mcp_servers]\n", "mcp_servers.own.command = 'x'\n", ownTOML, windows(ownTOML)},
	} {
		for _, text := range texts {
			hooks := map[string]string{"claude": text, "codex": ownJSON}[runtime]
			c := settings(t, runtime, text, hooks)
			assert.Equal(t, 3, apply(t, c, everything), text)
			assert.Zero(t, apply(t, c, everything), text)
			servers := read(t, c.Servers)
			assert.Contains(t, servers, "https://intray.example.com/api/v1/w/acme/mcp")
			assert.NotContains(t, servers, c.Token)
			assert.Equal(t, len(c.triggers()), strings.Count(read(t, c.Hooks), hookFile))
			if strings.Contains(text, "\r") {
				assert.Equal(t, strings.Count(servers, "\n"), strings.Count(servers, "\r\n"))
			}

			assert.Equal(t, 1, apply(t, c, wanted{tools: true, program: "/moved/intray"}))
			assert.NotContains(t, read(t, c.Hooks), everything.program)
			apply(t, c, wanted{})
			assert.Equal(t, text, read(t, c.Servers))
			assert.Equal(t, hooks, read(t, c.Hooks))
			assert.NoFileExists(t, filepath.Join(c.Home, "skills", "intray", "SKILL.md"))
		}
	}
}

func TestWhatThePersonAddsMeanwhileStays(t *testing.T) {
	t.Parallel()
	c := settings(t, "codex", ownTOML, "")
	apply(t, c, everything)
	const later = "\n# New.\n[projects.'/shop']\ntrust_level = 'trusted'\n"
	write(t, c.Servers, read(t, c.Servers)+later+"\n[mcp_servers.intray.tools.ask]\nlist = [\n  1,\n]\n")
	var theirs struct {
		Hooks map[string][]map[string][]any `json:"hooks"`
	}
	_ = json.Unmarshal([]byte(read(t, c.Hooks)), &theirs) // a matcher is no list
	delete(theirs.Hooks, "PreToolUse")
	theirs.Hooks["Stop"][0]["hooks"] = append(theirs.Hooks["Stop"][0]["hooks"], "beside")
	theirs.Hooks["Interrupt"] = append(theirs.Hooks["Interrupt"], map[string][]any{"hooks": {"after"}})
	rewritten, err := json.Marshal(theirs)
	require.NoError(t, err)
	write(t, c.Hooks, string(rewritten))
	skillFile := filepath.Join(c.Home, "skills", "intray", "SKILL.md")
	write(t, skillFile, skill+"Be brief.\n")

	assert.Zero(t, apply(t, settings(t, "codex", "", "{"), wanted{}), "hooks that were never ours are not even read")
	apply(t, c, wanted{})
	assert.Equal(t, ownTOML+later, read(t, c.Servers))
	assert.JSONEq(t, `{"hooks": {"Stop": [{"hooks": ["beside"]}], "Interrupt": [{"hooks": ["after"]}]}}`, read(t, c.Hooks))
	assert.Equal(t, skill+"Be brief.\n", read(t, skillFile))
}

func TestALinkedFileStaysALinkAndKeepsItsMode(t *testing.T) {
	t.Parallel()
	c, dotfile := settings(t, "claude", "{}", ""), filepath.Join(t.TempDir(), "settings.json")
	require.NoError(t, os.Remove(c.Hooks))
	require.NoError(t, os.Symlink(dotfile, c.Hooks))
	_, err := c.plan(everything)
	assert.ErrorContains(t, err, "which is missing")

	write(t, dotfile, "{}")
	require.NoError(t, os.Chmod(dotfile, 0o664))
	apply(t, c, everything)
	assert.Contains(t, read(t, dotfile), hookFile)
	info, err := os.Stat(dotfile)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o664), info.Mode())
}

func TestAFileThatChangesMeanwhileIsNotOverwritten(t *testing.T) {
	t.Parallel()
	c := settings(t, "claude", "{}", "{}")
	files, err := c.plan(everything)
	require.NoError(t, err)
	require.NoError(t, c.makeDirs(files))
	write(t, c.Hooks, ownJSON)
	assert.ErrorContains(t, writeAll(files), "has just changed")
	assert.Equal(t, "{}", read(t, c.Servers))
	assert.Equal(t, ownJSON, read(t, c.Hooks)) //nolint:testifylint // the same bytes, not only the same JSON
}

func TestAFileThatCannotBeEditedIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ runtime, servers, hooks, cause string }{
		{"claude", "{\n\"a\": 1,\n}", "", "not JSON: line 3"},
		{"claude", "", "// mine\n{}", "not JSON: line 1"},
		{"claude", "[]", "", "not a JSON object"},
		{"claude", "\xff\xfe{\x00}\x00", "", "UTF-16"},
		{"claude", `{"mcpServers": []}`, "", "mcpServers is not an object"},
		{"claude", "", `{"hooks": {"Stop": {}}}`, "hooks.Stop is not a list"},
		{"claude", `{"mcpServers": {"intray": {}}}`, "", "didn't add"},
		{"codex", "a = 1\nb =\n", "", "not TOML: line 2"},
		{"codex", "[mcp_servers.intray]\nurl = 'x'", "", "didn't add"},
		{"codex", "mcp_servers = {}", "", "write each entry as a table"},
	} {
		_, err := settings(t, c.runtime, c.servers, c.hooks).plan(everything)
		assert.ErrorContains(t, err, c.cause)
	}
}
