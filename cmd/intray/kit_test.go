package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
)

func TestAnAgentIsEquippedFromTheCommandLine(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--no-worker")
	m.run("agent", "add", "scribe")
	const value = "a made-up value"

	assert.Contains(t, m.pipe(value+"\r\n", "secret", "set", "TOKEN", "--agent", "scribe"), "TOKEN is granted to scribe.")
	for _, args := range [][]string{{"TOKEN", value}, {"TOKEN=" + value}} {
		refusal := m.refuse(append([]string{"secret", "set"}, args...)...)
		assert.Contains(t, refusal, "pipe it in")
		assert.NotContains(t, refusal, value)
	}
	assert.NotContains(t, m.run("secret", "ls", "--json"), value)

	folder := t.TempDir()
	for name, content := range map[string]string{"SKILL.md": "---\nname: style\ndescription: How we write.\n---\n", "check": "true\n", ".DS_Store": ""} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o700))
	}
	assert.Equal(t, 2, runJSON[api.Skill](m, "skill", "add", folder).Files)
	assert.Contains(t, m.run("skill", "grant", "style", "--agent", "scribe"), "granted to scribe")
	assert.Equal(t, api.SkillFile{Path: "check", Content: []byte("true\n"), Executable: true}, runJSON[api.SkillFile](m, "skill", "show", "style", "check"))
	assert.Contains(t, m.refuse("skill", "show", "style", "absent.md"), "see intray skill show style")
	require.NoError(t, os.Symlink("check", filepath.Join(folder, "link")))
	assert.Contains(t, m.refuse("skill", "add", folder), "link is a link")

	m.run("connector", "set", "browser", "--tool", "look,click", "--env", "KEY=${TOKEN},x", "--agent", "scribe", "--", "browse", "--headless", "a,b c")
	assert.Contains(t, m.run("connector", "show", "browser"), "KEY='${TOKEN},x' browse --headless 'a,b c'")
	worker := m.owner()
	worker.Token = m.run("token", "add", "--kind", "worker", "laptop")
	_, err := worker.Claim(t.Context(), api.ClaimRequest{})
	require.NoError(t, err)
	consents := func() []api.Consent { return runJSON[api.Workers](m, "workers").Workers[0].Consents }
	_, agree, _ := strings.Cut(m.run("workers", "consent", "laptop", "browser", "--connector"), "To agree: intray ")
	m.run(strings.Fields(agree)...)
	assert.Len(t, consents(), 1)
	m.run("workers", "consent", "laptop", "browser", "--connector", "--revoke")
	assert.NotContains(t, consents(), runJSON[api.Connector](m, "connector", "show", "browser").Consent())
	assert.Contains(t, m.run("connector", "grant", "browser", "--none"), "granted to nobody")
	assert.Contains(t, m.refuse("secret", "rm", "TOKEN"), "browser uses TOKEN")
	m.run("connector", "rm", "browser")
	m.run("secret", "rm", "TOKEN")
	assert.Empty(t, runJSON[api.Secrets](m, "secret", "ls").Secrets)
}
