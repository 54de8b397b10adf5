package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/server/api"
)

func identify(t *testing.T, url, token string) api.Identity {
	t.Helper()
	me, err := (&api.Client{URL: url, Token: token}).Me(t.Context())
	require.NoError(t, err)
	return me
}

func TestAdminWorksBesideARunningServer(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve("--no-worker")

	me := identify(t, server.URL, m.run("admin", "token", "--email", "member@example.com", "--workspace", "shop", "--role", "member"))
	assert.Equal(t, []string{"personal", "shop", "member"}, []string{me.Kind, me.Workspace, me.Role})

	link := m.run("admin", "link", "--email", "member@example.com")
	assert.True(t, strings.HasPrefix(link, server.URL+"/signin/"), link)
	assert.True(t, signIn(t, link))
	assert.False(t, signIn(t, link), "a link works once")

	assert.Contains(t, m.refuse("admin", "link", "--email", "stranger@example.com"), "admin token")
	m.refuse("admin", "token", "--email", "member@example.com", "--workspace", "Not a slug")
}

func TestAdminWorksWithoutAServer(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	assert.Contains(t, m.refuse("admin", "link", "--email", "owner@example.com"), "no database")
	assert.NoDirExists(t, m.dataDir())

	var group errgroup.Group
	tokens := make([]string, 3)
	for i := range tokens {
		group.Go(func() error {
			token, stderr, err := m.try("", "admin", "token", "--email", "owner@example.com", "--workspace", "shop")
			if tokens[i] = token; err != nil {
				return fmt.Errorf("%w: %s", err, stderr)
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	assert.NoFileExists(t, filepath.Join(m.dataDir(), "postgres", "data", "postmaster.pid"))

	server := m.serve("--no-worker")
	for _, token := range tokens {
		assert.Equal(t, identify(t, server.URL, m.owner().Token).Person, identify(t, server.URL, token).Person)
	}
	assert.Equal(t, "shop", m.owner().Workspace)
}
