package modeltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Key is the made-up API key in an Install's environment.
const Key = "sk-ant-made-up-for-tests"

// Install is the repository's own install of an agent CLI, set up for one test.
type Install struct {
	Path string // the program
	Home string // a throw-away home directory
	// Env is a whole environment, with nothing of this machine's settings or
	// credentials. The program is the only agent CLI at the head of its PATH.
	Env []string
	// PassEnv names the part of Env that a worker has to pass on.
	PassEnv []string
}

// Claude points Claude Code at the model. A missing install fails the test.
func (m *Model) Claude(t testing.TB) Install {
	t.Helper()
	install := m.install(t, "claude", "ANTHROPIC_API_KEY="+Key, "ANTHROPIC_BASE_URL="+m.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0")
	install.Env = append(install.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(install.Home, ".claude"))
	return install
}

// Codex does the same for Codex.
func (m *Model) Codex(t testing.TB) Install {
	t.Helper()
	install := m.install(t, "codex", "OPENAI_API_KEY="+Key)
	m.configureCodex(t, filepath.Join(install.Home, ".codex"))
	return install
}

// Gemini does the same for Gemini CLI, which stands for any ACP agent.
func (m *Model) Gemini(t testing.TB) Install {
	t.Helper()
	install := m.install(t, "gemini", "GEMINI_API_KEY="+Key, "GOOGLE_GEMINI_BASE_URL="+m.URL, "GEMINI_CLI_NO_RELAUNCH=true")
	write(t, filepath.Join(install.Home, ".gemini", "settings.json"), encode(object{
		"model":    object{"name": "gemini-2.5-pro"},
		"general":  object{"enableAutoUpdate": false, "maxAttempts": 1},
		"privacy":  object{"usageStatisticsEnabled": false},
		"security": object{"auth": object{"selectedType": "gemini-api-key"}, "folderTrust": object{"enabled": false}},
	}))
	return install
}

func (m *Model) install(t testing.TB, program string, settings ...string) Install {
	t.Helper()
	installed := filepath.Join(moduleRoot(t), ".tools", "node_modules", ".bin", program)
	require.FileExists(t, installed, "%s is not installed for tests; make test installs it", program)
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	bin := t.TempDir()
	install := Install{Path: filepath.Join(bin, program), Home: t.TempDir()}
	require.NoError(t, os.Symlink(installed, install.Path))
	require.NoError(t, os.Symlink(node, filepath.Join(bin, "node")))
	for _, setting := range settings {
		name, _, _ := strings.Cut(setting, "=")
		install.PassEnv = append(install.PassEnv, name)
	}
	install.Env = slices.Concat(settings, []string{
		"HOME=" + install.Home, "PATH=" + bin + ":/usr/bin:/bin",
		// Whatever else a CLI would call ends at the model, which refuses it.
		"HTTPS_PROXY=" + m.URL, "NO_PROXY=127.0.0.1",
	})
	// Codex wants its home outside the temporary directory, and Gemini CLI leaves
	// reports there. Claude Code needs one with a short path, for its sockets.
	if program != "claude" {
		install.Env = append(install.Env, "TMPDIR="+t.TempDir())
	}
	return install
}

func (m *Model) configureCodex(t testing.TB, dir string) {
	t.Helper()
	write(t, filepath.Join(dir, "config.toml"), `model_provider = "scripted"
chatgpt_base_url = "`+m.URL+`"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[model_providers.scripted]
name = "scripted"
base_url = "`+m.URL+`/v1"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 0
`)
}

func write(t testing.TB, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

func moduleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		require.NotEqual(t, dir, filepath.Dir(dir), "the test is not running inside the module")
		dir = filepath.Dir(dir)
	}
}
