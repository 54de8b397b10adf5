package account_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server"
	"github.com/intray/intray/server/servertest"
)

func TestNoFormsInputFailsTheServer(t *testing.T) {
	t.Parallel()
	s := start(t, server.AccountsConfig{})
	b := s.signedIn(servertest.OwnerEmail)
	for _, text := range []string{"", "\x00", "a\xff", "\xff@example.com", "-1", "99999999999999999", strings.Repeat("é", 3000)} {
		bad := url.QueryEscape(text)
		for _, path := range []string{
			"/account/name?name=*", "/account/workspaces?slug=*", "/account/workspaces?slug=side&name=*", "/account/browsers/*/end",
			"/w/acme/invitations?email=*", "/w/acme/invitations?email=new@example.com&role=*", "/w/acme/invitations/*/revoke",
			"/w/acme/members/*/role?role=viewer", "/w/acme/members/*/remove", "/w/acme/workspace/name?name=*", "/w/acme/workspace/purge?slug=*",
			"/w/acme/tokens?kind=*", "/w/acme/tokens?kind=agent&name=*", "/w/acme/tokens?kind=agent&expires_in=*", "/w/acme/tokens/*/revoke",
			"/w/acme/tokens/terminal?key=*", "/w/*/tokens", "/signin/*", "/join/*",
		} {
			assert.Less(t, b.post(strings.ReplaceAll(path, "*", bad)).status, http.StatusInternalServerError, "%s with %.20q", path, text)
		}
		for _, path := range []string{"/signin/", "/join/", "/login?key=", "/account?w=", "/w/acme/audit?cursor="} {
			assert.Less(t, b.get(path+bad).status, http.StatusInternalServerError, "%s with %.20q", path, text)
		}
		assert.Less(t, s.browser().post(s.invite("new@example.com", "viewer")+"?name="+bad).status, http.StatusInternalServerError)
	}
}
