package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASecretsFileIsTheSameFromWindows(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"key\n", "\ufeffkey\r\n", "\xff\xfek\x00e\x00y\x00\r\x00\n\x00"} {
		file := filepath.Join(t.TempDir(), "key")
		require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
		value, err := readSecret("--secret-key", "", file)
		require.NoError(t, err)
		assert.Equal(t, "key", value)
	}
}
