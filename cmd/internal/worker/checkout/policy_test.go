package checkout

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPolicy(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	for _, dir := range []string{"team/app", "teammate/app"} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, dir), 0o700))
	}
	require.NoError(t, os.Symlink("../teammate/app", filepath.Join(root, "team", "link")))

	for name, test := range map[string]struct {
		policy          Policy
		admits, refuses []string
	}{
		"default": {
			admits: []string{"https://git.example/team/app.git", "ssh://git@git.example:2222/app", "git@git.example:team/app.git"},
			refuses: []string{
				root, "file://" + root, "team/app", "http://git.example/app", "git://git.example/app", "ext::true",
				"--upload-pack=true", "ssh://-oOption/app", "-oOption:app", "https://git.example/app\n", "https:///app",
			},
		},
		"local": {
			policy:  Policy{Local: true},
			admits:  []string{root + "/team/app", "file://" + root + "/team/app", "https://git.example/app"},
			refuses: []string{root + "/missing", "./app"},
		},
		"prefixes": {
			policy: Policy{Local: true, Prefixes: []string{root + "/team", "https://git.example/team/", "git@git.example:team/app", "http://lan.example"}},
			admits: []string{
				root + "/team/app", root + "/teammate/../team/app", "https://me:pw@GIT.example/team/app",
				"git@git.example:team/app.git", "ssh://git@git.example/team/app", "http://lan.example/app",
			},
			refuses: []string{
				root + "/teammate/app", root + "/team/../teammate/app", root + "/team/link",
				"https://git.example/teammate/app", "https://git.example/team/../other", "https://git.example/team/%2e%2e/other",
				"https://git.example.org/team/app", "https://git.example@other.example/team/app", "git@git.example:team/apple",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			require.NoError(t, test.policy.Validate())
			for _, address := range test.admits {
				_, err := test.policy.admit(address)
				assert.NoError(t, err, address)
			}
			for _, address := range test.refuses {
				_, err := test.policy.admit(address)
				assert.Error(t, err, address)
			}
		})
	}
	assert.Error(t, Policy{Prefixes: []string{"relative/path"}}.Validate())
}

func TestRefusalsHoldNoCredentials(t *testing.T) {
	t.Parallel()
	for _, address := range []string{
		"http://me:hush@git.example/app", "http://hush@git.example/app", "https://me:hush/@git.example/app",
		"https://git.example/app?token=hush", "me:hush@git.example:app",
	} {
		_, err := Policy{}.admit(address)
		require.Error(t, err, address)
		assert.NotContains(t, err.Error(), "hush")
	}
}
