package account_test

import (
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/servertest"
)

var staff = account.Admission{Domains: []account.Rule{{Match: "example.com"}}}

func verified(subject, email string) claims {
	return claims{"sub": subject, "email": email, "email_verified": true}
}

func TestBadTokensAndCallbacksSignNobodyIn(t *testing.T) {
	t.Parallel()
	s := startWithProvider(t, oidc.Config{}, staff)
	with := func(changes claims) script {
		said := verified("subject", "staff@example.com")
		maps.Copy(said, changes)
		return script{token: said}
	}
	good := claims{"iss": s.provider.URL, "aud": "intray", "sub": "subject", "exp": time.Now().Add(time.Hour).Unix()}
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(sign(s.provider.key, good), ".")[1] + "."
	for want, scripts := range map[string][]script{
		"different provider":     {with(claims{"iss": s.provider.URL + "/"})},
		"expected audience":      {with(claims{"aud": "other"})},
		"to another client":      {with(claims{"aud": []string{"intray", "other"}}), with(claims{"aud": []string{"intray", "other"}, "azp": "other"})},
		"expired":                {with(claims{"exp": 1}), with(claims{"exp": nil})},
		"before the nbf":         {with(claims{"nbf": time.Now().Add(time.Hour).Unix()})},
		"another sign-in":        {with(claims{"nonce": "other"}), with(claims{"nonce": nil})},
		"no usable subject":      {with(claims{"sub": nil}), with(claims{"sub": "a\x00"}), with(claims{"sub": strings.Repeat("a", 256)})},
		"verify signature":       {{raw: sign(newKey(t), good)}},
		"malformed jwt":          {{raw: unsigned}, {raw: "x"}},
		"details of somebody el": {{userinfo: verified("other", "staff@example.com")}},
	} {
		for _, bad := range scripts {
			b := s.browser()
			refusal := b.get(b.callback(b.get("/oidc/start"), bad))
			assert.Equal(t, http.StatusBadRequest, refusal.status, want)
			assert.Contains(t, refusal.text, want)
			assert.Zero(t, b.me(), want)
		}
	}

	b, other := s.browser(), s.browser()
	callback := b.callback(b.get("/oidc/start"), with(claims{"aud": []string{"intray", "other"}, "azp": "intray"}))
	other.get("/oidc/start")
	assert.Contains(t, other.get(callback).text, "not started in this browser")
	assert.Zero(t, other.me())
	assert.Equal(t, http.StatusSeeOther, b.get(callback).status)
	assert.Equal(t, http.StatusBadRequest, b.get(callback).status, "a callback works once")
	assert.Contains(t, other.get(other.callback(other.get("/oidc/start"), with(nil))+"&error=access_denied").text, "access_denied")
}

func TestASignInLeadsOnlyToThisSite(t *testing.T) {
	t.Parallel()
	b := startWithProvider(t, oidc.Config{}, staff).browser()
	for next, want := range map[string]string{
		"/w/acme?a=b;c": "/w/acme?a=b;c", "": "/", "https://example.org": "/", "//example.org": "/", `/\example.org`: "/", "/\t/example.org": "/",
	} {
		sent := b.get("/oidc/start?next=" + url.QueryEscape(next))
		assert.Equal(t, want, b.get(b.callback(sent, script{token: verified("subject", "staff@example.com")})).location, next)
	}
}

func TestAProvidersFaultsStopOnlyItsSignIns(t *testing.T) {
	t.Parallel()
	s := startWithProvider(t, oidc.Config{}, staff)
	s.provider.down.Store(true)
	refusal := s.browser().get("/oidc/start")
	assert.Equal(t, http.StatusServiceUnavailable, refusal.status)
	assert.Contains(t, refusal.text, "--oidc-issuer")
	assert.NotZero(t, s.signedIn(servertest.OwnerEmail).me())
	s.provider.down.Store(false)
	assert.Equal(t, http.StatusSeeOther, s.browser().signIn(verified("subject", "staff@example.com")).status)

	slashed := startWithProvider(t, oidc.Config{Issuer: "/"}, staff)
	assert.Contains(t, slashed.browser().get("/oidc/start").text, `it calls itself "`+slashed.provider.URL+`"`)
}

func TestOnlyAVerifiedEmailGetsInByDomain(t *testing.T) {
	t.Parallel()
	wary, trusting := startWithProvider(t, oidc.Config{}, staff), startWithProvider(t, oidc.Config{TrustEmail: true}, staff)
	closed := startWithProvider(t, oidc.Config{}, account.Admission{})
	for _, c := range []struct {
		on              scene
		token, userinfo claims
		refusal         string
	}{
		{closed, verified("a", "a@example.com"), nil, "--allow-domain or --allow-group"},
		{wary, verified("a", "a@example.com.example.org"), nil, "--allow-domain or"},
		{wary, verified("a", "a@notexample.com"), nil, "--allow-domain or"},
		{wary, claims{"sub": "a"}, nil, "send an email"},
		{wary, claims{"sub": "a", "email": "a@example.com"}, nil, "--oidc-trust-email"},
		{wary, claims{"sub": "a", "email": "a@example.com"}, verified("a", "a@example.org"), "as verified"},
		{wary, claims{"sub": "a", "email_verified": true}, claims{"sub": "a", "email": "a@example.com"}, "as verified"},
		{trusting, claims{"sub": "a", "email": "a@example.com", "email_verified": "false"}, nil, "as verified"},
		{trusting, claims{"sub": "a", "email": "a@example.com"}, nil, ""},
		{wary, claims{"sub": "b", "email": "b@EXAMPLE.com", "email_verified": "true"}, nil, ""},
		{wary, claims{"sub": "c", "email": "c@example.com", "xms_edov": true}, nil, ""},
		{wary, claims{"sub": "d"}, verified("d", "d@example.com"), ""},
	} {
		b := c.on.browser()
		reply := b.get(b.callback(b.get("/oidc/start"), script{token: c.token, userinfo: c.userinfo}))
		if c.refusal == "" {
			assert.Equal(t, []string{"Personal:owner"}, b.seats(), "%v: %s", c.token, reply.text)
			continue
		}
		assert.Equal(t, http.StatusForbidden, reply.status, c.token)
		assert.Contains(t, reply.text, c.refusal)
		assert.Zero(t, b.me())
	}
}

func TestIdentityIsIssuerAndSubjectWhateverTheEmail(t *testing.T) {
	t.Parallel()
	s := startWithProvider(t, oidc.Config{}, staff)
	owner, b := s.signedIn(servertest.OwnerEmail), s.browser()
	ownerID := owner.me().Person

	assert.Contains(t, b.signIn(verified("owner", servertest.OwnerEmail)).text, "attach the identity")
	assert.Zero(t, b.me(), "not even a verified email opens an account")
	attaching := owner.callback(owner.post("/account/identities"), script{token: verified("owner", servertest.OwnerEmail)})
	require.Equal(t, "/account", owner.get(attaching).location)
	b.signIn(verified("owner", "founder@example.org"))
	assert.Equal(t, ownerID, b.me().Person)
	assert.Equal(t, "founder@example.org", b.me().Name)
	b.signIn(claims{"sub": "owner"})
	b.signIn(claims{"sub": "owner", "email": "unverified@example.org"})
	assert.Equal(t, "founder@example.org", b.me().Name)

	for subject, said := range map[string]claims{
		"claims it":   {"email": "founder@example.org", "name": "founder@example.org"},
		"inherits it": {"email": "founder@example.org", "email_verified": true},
	} {
		b, said["sub"] = s.browser(), subject
		require.Equal(t, "/w/acme", b.get(b.callback(b.post(s.invite("new@example.org", "viewer")), script{token: said})).location)
		assert.NotEqual(t, ownerID, b.me().Person)
		assert.Equal(t, "founder@example.org (unverified)", b.me().Name)
		assert.Equal(t, []string{"acme:viewer", "Personal:owner"}, b.seats())
	}
	assert.Equal(t, ownerID, s.signedIn("founder@example.org").me().Person)

	stealing := b.callback(b.post("/account/identities"), script{token: claims{"sub": "owner"}})
	assert.Equal(t, http.StatusConflict, b.get(stealing).status)
	swapping := b.callback(b.post("/account/identities"), script{token: claims{"sub": "private"}})
	assert.Equal(t, http.StatusConflict, b.get(swapping).status)
	assert.Equal(t, http.StatusConflict, b.post("/account/link").status)
}

func TestMembershipsFollowGroups(t *testing.T) {
	t.Parallel()
	var admission account.Admission
	for _, text := range []string{"eng=acme", "cn=leads,ou=x=acme:admin", "founders=new:owner"} {
		var rule account.Rule
		require.NoError(t, rule.UnmarshalText([]byte(text)))
		admission.Groups = append(admission.Groups, rule)
	}
	s := startWithProvider(t, oidc.Config{GroupsClaim: "https://example.com/groups"}, admission)
	assert.Equal(t, http.StatusConflict, s.signedIn(servertest.OwnerEmail).post("/account/workspaces?slug=new").status, "a mapped slug can't be captured")
	b := s.browser()
	assert.Contains(t, b.signIn(claims{"groups": "eng"}).text, "--oidc-groups-claim")
	for _, step := range []struct {
		groups any
		want   []string
	}{
		{"eng", []string{"acme:member", "Personal:owner"}},
		{[]string{"cn=leads,ou=x", "eng"}, []string{"acme:admin", "Personal:owner"}},
		{nil, []string{"acme:admin", "Personal:owner"}},
		{[]string{}, []string{"Personal:owner"}},
		{"founders", []string{"Personal:owner", "new:owner"}},
		{"other", []string{"Personal:owner", "new:owner"}}, // its last owner
	} {
		b.signIn(claims{"https://example.com/groups": step.groups})
		assert.Equal(t, step.want, b.seats(), step.groups)
	}
	b.post(s.invite("new@example.org", "viewer"))
	b.signIn(claims{"https://example.com/groups": "other"})
	assert.Contains(t, b.seats(), "acme:viewer", "a membership by invitation follows no group")
}
