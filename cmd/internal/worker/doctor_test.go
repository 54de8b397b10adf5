package worker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/cmd/internal/modeltest"
)

func TestDoctorSaysHowToMendEachFault(t *testing.T) {
	t.Parallel()
	s := newScene(t, patience)
	s.repository(map[string]string{"README.md": "A shed."})
	home := s.withLogins(modeltest.New(t), "first")

	output, err := s.intray("doctor", "--url", s.config.URL, "--account", "claude="+home+"/work", "--exclude-account", "frist@example.com").CombinedOutput()

	assert.Error(t, err)
	for _, line := range []string{
		`ok +workspace acme: `, `FAIL +project app: .*--allow-repo`, `ok +Claude Code: \d`, `ok +Claude Code sandbox`, `ok +Claude Code login: first@example.com`,
		`FAIL +Claude Code login: .*/work claude auth login`, `warn +Codex: .*npm install`, `FAIL +accounts: .*frist@`,
	} {
		assert.Regexp(t, line, string(output))
	}
	output, err = s.intray("doctor", "--url", s.config.URL, "--allow-repo", "/").CombinedOutput()
	assert.NoError(t, err, string(output))
	output, _ = s.intray("doctor").CombinedOutput()
	assert.Regexp(t, `(?s)FAIL +server: No server is running.*ok +Claude Code`, string(output))
}
