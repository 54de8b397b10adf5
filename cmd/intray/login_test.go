package main

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/cli/datadir"
	"github.com/intray/intray/server/api"
)

// postForm sends a form from a browser, and gives the status of the page that it ends on.
func postForm(t *testing.T, browser *http.Client, address string, form url.Values) int {
	t.Helper()
	response, err := browser.PostForm(address, form)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func newBrowser(t *testing.T) *http.Client {
	t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return &http.Client{Jar: jar}
}

func TestAnInvitedPersonSignsATerminalInAndOut(t *testing.T) {
	t.Parallel()
	host, remote := newMachine(t), newMachine(t).with("SSH_CONNECTION=203.0.113.7 50000 203.0.113.8 22")
	server, browser := host.serve("--no-worker"), newBrowser(t)
	invitation, err := host.owner().Invite(t.Context(), api.NewInvitation{Email: "guest@example.com"})
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, postForm(t, browser, invitation.URL, nil))

	login := remote.start("login", server.URL)
	link, err := url.Parse(login.expect(`(http\S+)\n`)[1])
	require.NoError(t, err)
	offer, err := browser.Get(link.String())
	require.NoError(t, err)
	defer offer.Body.Close()
	page, err := io.ReadAll(offer.Body)
	require.NoError(t, err)
	assert.Contains(t, string(page), login.expect(`shows (\S+):`)[1])
	approve := server.URL + "/w/main/tokens/terminal"
	assert.Equal(t, http.StatusUnauthorized, postForm(t, newBrowser(t), approve, link.Query()))
	assert.Equal(t, http.StatusOK, postForm(t, browser, approve, link.Query()))
	assert.Equal(t, http.StatusConflict, postForm(t, browser, approve, link.Query()))
	require.NoError(t, login.wait())
	assert.Contains(t, login.printed(), "Signed in to main as guest@example.com (unverified).")

	saved, err := datadir.SavedLogin(remote.dataDir())
	require.NoError(t, err)
	assert.NotContains(t, login.printed(), saved.Token)
	assert.Contains(t, host.run("show", remote.run("add", "From afar")), "From afar")
	elsewhere := "http://localhost:" + link.Port()
	assert.Contains(t, remote.refuse("ls", "--url", elsewhere), "needs a token", "the token goes to no other address")

	terminal := &api.Client{URL: server.URL, Token: saved.Token}
	me, err := terminal.Me(t.Context())
	require.NoError(t, err)
	assert.Contains(t, host.refuse("admin", "link", "--email", "guest@example.com"), "--person")
	assert.True(t, signIn(t, host.run("admin", "link", "--person", me.Person)))
	host.run("admin", "verify", "--person", me.Person, "--email", "guest@example.com")
	assert.True(t, signIn(t, host.run("admin", "link", "--email", "guest@example.com")))

	remote.run("logout")
	_, err = terminal.Me(t.Context())
	assert.Equal(t, http.StatusUnauthorized, api.StatusOf(err))
	assert.Contains(t, remote.refuse("ls"), "no server is running")
}

func TestServeWithAProvider(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	secret := filepath.Join(m.home, "secret")
	require.NoError(t, os.WriteFile(secret, []byte("made up\n"), 0o600))
	// The server starts without ever calling its provider.
	sso := m.with("INTRAY_OIDC_ISSUER=https://provider.invalid", "INTRAY_OIDC_CLIENT_ID=intray", "INTRAY_OIDC_CLIENT_SECRET_FILE="+secret)

	assert.Contains(t, m.refuse("serve", "--allow-domain", "example.com"), "--oidc-issuer")
	assert.Contains(t, sso.refuse("serve", "--allow-group", "eng=acme:boss"), "owner, admin, member and viewer")
	assert.Contains(t, sso.refuse("serve", "--trusted-proxy", "proxy"), "10.0.0.0/8")
	assert.Contains(t, sso.refuse("serve", "--oidc-client-secret", "twice"), "not both")

	server := sso.with("INTRAY_ALLOW_GROUP=cn=eng,ou=x=acme;leads=acme:admin", "INTRAY_TRUSTED_PROXY=10.0.0.1,fd00::/8").serve()
	assert.True(t, signIn(t, server.Link))
	server.interrupt()
	assert.NoFileExists(t, filepath.Join(m.dataDir(), "local-worker.token"))
}

func TestAWorkerOutlastsAnArchive(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve("--no-worker")
	owner := m.owner()
	id := m.run("add", "--runtime", "echo", "Say so")
	token, err := owner.CreateToken(t.Context(), api.NewToken{Kind: "worker"})
	require.NoError(t, err)
	archive := func(archived bool) {
		_, err := owner.PatchWorkspace(t.Context(), api.WorkspacePatch{Archived: &archived})
		require.NoError(t, err)
	}

	archive(true)
	m.with("INTRAY_TOKEN="+token.Token).start("worker", "--command", "echo="+m.script("echo Done.")).expect("is archived")
	archive(false)
	assert.Equal(t, "Done.", awaitLane(t, owner, id, api.LaneInbox).Result)
}
