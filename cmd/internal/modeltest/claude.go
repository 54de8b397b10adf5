package modeltest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Key is the made-up API key in a Claude's environment.
const Key = "sk-ant-made-up-for-tests"

// Claude is the repository's own install of Claude Code, set up for one test.
type Claude struct {
	Path string // the program
	Home string // a throw-away home directory
	// Env is a whole environment, with nothing of this machine's settings or
	// credentials. Path is the first claude on its PATH.
	Env []string
	// PassEnv names the part of Env that a worker has to pass on.
	PassEnv []string
}

// Claude points the install at the model. A missing install fails the test.
func (m *Model) Claude(t testing.TB) Claude {
	t.Helper()
	bin := filepath.Join(moduleRoot(t), ".tools", "node_modules", ".bin")
	path, home := filepath.Join(bin, "claude"), t.TempDir()
	require.FileExists(t, path, "Claude Code is not installed for tests; make test installs it")
	return Claude{
		Path: path,
		Home: home,
		Env: []string{
			"HOME=" + home,
			"CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"),
			"PATH=" + bin + ":/usr/bin:/bin",
			"ANTHROPIC_API_KEY=" + Key,
			"ANTHROPIC_BASE_URL=" + m.URL,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		},
		PassEnv: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"},
	}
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
