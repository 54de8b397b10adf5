package vault_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/db/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var place = vault.Place{WorkspaceID: "w1", Kind: "hook", ID: "h1"}

func TestASecretOpensOnlyWhereItWasSealed(t *testing.T) {
	t.Parallel()
	_, err := vault.WithKey("short")
	require.ErrorContains(t, err, "at least 32 characters")
	v, err := vault.WithKey(strings.Repeat("k", 32))
	require.NoError(t, err)
	sealed, err := v.Seal(t.Context(), dbtest.Pool(t), place, "open sesame")
	require.NoError(t, err)
	assert.NotContains(t, string(sealed), "sesame")

	secret, err := v.Open(place, sealed)
	require.NoError(t, err)
	assert.Equal(t, "open sesame", secret)
	for _, other := range []vault.Place{{"w2", "hook", "h1"}, {"w1", "slack", "h1"}, {"w1", "hook", "h2"}, {"w1h", "ook", "h1"}} {
		_, err = v.Open(other, sealed)
		require.Error(t, err, other)
	}
	sealed[len(sealed)-1]++
	for _, damaged := range [][]byte{sealed, sealed[:10], nil} {
		_, err = v.Open(place, damaged)
		require.Error(t, err)
	}
}

func TestReplicasAgreeOnOneKey(t *testing.T) {
	t.Parallel()
	pool, file := dbtest.Pool(t), filepath.Join(t.TempDir(), "intray", vault.FileName)
	sealed := make([][]byte, 4)
	var replicas errgroup.Group
	for i := range sealed {
		replicas.Go(func() (err error) {
			sealed[i], err = vault.InFile(file).Seal(t.Context(), pool, place, "shared")
			return err
		})
	}
	require.NoError(t, replicas.Wait())
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	elsewhere := filepath.Join(t.TempDir(), vault.FileName)
	keyless := vault.InFile(elsewhere)
	mistaken, err := vault.WithKey(strings.Repeat("k", 32))
	require.NoError(t, err)
	for _, v := range []*vault.Vault{keyless, mistaken} {
		_, err = v.Seal(t.Context(), pool, place, "stray")
		require.ErrorIs(t, err, vault.ErrWrongKey)
		_, err = v.Open(place, sealed[0])
		require.ErrorIs(t, err, vault.ErrWrongKey)
	}
	assert.NoFileExists(t, elsewhere)

	require.NoError(t, os.Link(file, elsewhere))
	for _, one := range sealed {
		secret, err := keyless.Open(place, one)
		require.NoError(t, err)
		assert.Equal(t, "shared", secret)
	}
}

func TestAKeyThatCannotBeKeptSealsNothing(t *testing.T) {
	t.Parallel()
	_, err := vault.InFile("").Seal(t.Context(), dbtest.Pool(t), place, "lost")
	require.ErrorIs(t, err, vault.ErrNoKey)
}
