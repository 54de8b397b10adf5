package web_test

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
	"github.com/intray/intray/web/browsertest"
)

// startWithProvider runs a server whose identity provider is npm's
// oidc-provider, which gives the email and the groups only as userinfo.
func startWithProvider(t *testing.T) *servertest.Server {
	t.Helper()
	node := exec.Command("node", "testdata/provider.mjs")
	node.Stderr = t.Output()
	input, err := node.StdinPipe()
	require.NoError(t, err)
	output, err := node.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, node.Start())
	t.Cleanup(func() {
		assert.NoError(t, input.Close())
		assert.NoError(t, node.Wait())
	})
	lines := bufio.NewScanner(output)
	await := func(prefix string) string {
		for lines.Scan() {
			if rest, ok := strings.CutPrefix(lines.Text(), prefix); ok {
				return rest
			}
		}
		require.FailNow(t, "oidc-provider did not start. Run make test, which installs it.")
		return ""
	}
	s := servertest.Start(t, servertest.Options{Mount: web.Mount, Accounts: server.AccountsConfig{
		OIDC:      oidc.Config{Issuer: await("issuer "), ClientID: "intray", ClientSecret: "a made-up secret: +/=", Scopes: []string{"groups"}},
		Admission: account.Admission{Groups: []account.Rule{{Match: "engineer", Workspace: servertest.Workspace, Role: auth.RoleAdmin}}},
	}})
	fmt.Fprintln(input, s.URL+oidc.CallbackPath)
	await("ready")
	return s
}

func TestSigningInThroughAProvider(t *testing.T) {
	t.Parallel()
	s, tab := startWithProvider(t), browsertest.Open(t)
	tab.Tolerate("401")
	tab.Tolerate("403")
	arriveAt := func(url string) {
		tab.Visit("about:blank")
		tab.Do(browsertest.Command(network.ClearBrowserCookies, struct{}{}))
		tab.Visit(url)
	}
	logIn := func(button, name string) {
		tab.Click(button)
		tab.Fill("#provider input", name)
		tab.Click("#provider button")
	}

	arriveAt(s.URL + home + "/members")
	tab.Audit()
	logIn("a.button", "engineer")
	tab.See("tr", "engineer@example.com")
	assert.Equal(t, home+"/members", browsertest.Eval[string](tab, "location.pathname"))

	arriveAt(s.URL)
	logIn("a.button", "stranger")
	tab.See("main", "stranger@example.com has no account here")

	invitation, err := s.Owner.Invite(t.Context(), api.NewInvitation{Email: "guest@example.com", Role: "viewer"})
	require.NoError(t, err)
	arriveAt(invitation.URL)
	logIn("form button", "guest")
	tab.Live()
	assert.Equal(t, home, browsertest.Eval[string](tab, "location.pathname"))

	arriveAt(s.URL)
	tab.SignIn(s.URL + "/signin/" + s.Link(servertest.OwnerEmail))
	tab.Visit(s.URL + "/account")
	logIn("form[action='/account/identities'] button", "founder")
	tab.See("td", "founder")
	arriveAt(s.URL)
	logIn("a.button", "founder")
	tab.Live()

	members, err := s.Owner.Members(t.Context())
	require.NoError(t, err)
	var seats []string
	for _, member := range members.Members {
		seats = append(seats, member.Name+" "+member.Role)
	}
	assert.Equal(t, []string{"founder@example.com owner", "engineer@example.com admin", "guest@example.com viewer"}, seats)
}
