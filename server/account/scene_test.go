package account_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

type claims = map[string]any

// provider is oidctest's discovery and keys, with endpoints that say whatever a test has scripted.
type provider struct {
	*httptest.Server
	key     *ecdsa.PrivateKey
	down    atomic.Bool
	scripts sync.Map // by code, which is also the access token
}

type script struct {
	token, userinfo claims
	raw             string // in place of a signed token
}

func newKey(t *testing.T) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return key
}

func sign(key *ecdsa.PrivateKey, said claims) string {
	payload, _ := json.Marshal(said)
	return oidctest.SignIDToken(key, "key", gooidc.ES256, string(payload))
}

func newProvider(t *testing.T) *provider {
	p := &provider{key: newKey(t)}
	keys := &oidctest.Server{Algorithms: []string{gooidc.ES256}, PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "key", Algorithm: gooidc.ES256}}}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var reply claims
		switch {
		case p.down.Load():
			w.WriteHeader(http.StatusBadGateway)
			return
		case r.URL.Path == "/token":
			reply = claims{"access_token": r.FormValue("code"), "token_type": "Bearer", "id_token": p.script(r.FormValue("code")).raw}
		case r.URL.Path == "/userinfo":
			reply = p.script(r.Header.Get("Authorization")[len("Bearer "):]).userinfo
		default:
			document := httptest.NewRecorder()
			keys.ServeHTTP(document, r)
			_ = json.Unmarshal(document.Body.Bytes(), &reply)
			reply["userinfo_endpoint"] = p.URL + "/userinfo"
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply)
	}))
	t.Cleanup(p.Close)
	keys.SetIssuer(p.URL)
	return p
}

func (p *provider) script(code string) script {
	found, _ := p.scripts.Load(code)
	return found.(script)
}

// scene is a server with its pages and, unless it is nil, a provider.
type scene struct {
	*servertest.Server
	t        *testing.T
	provider *provider
}

func start(t *testing.T, config server.AccountsConfig) scene {
	return scene{Server: servertest.Start(t, servertest.Options{Mount: web.Mount, Accounts: config}), t: t}
}

func startWithProvider(t *testing.T, config oidc.Config, admission account.Admission) scene {
	p := newProvider(t)
	config.Issuer, config.ClientID = p.URL+config.Issuer, "intray"
	s := start(t, server.AccountsConfig{OIDC: config, Admission: admission})
	s.provider = p
	return s
}

func (s scene) invite(email, role string) string {
	invitation, err := s.Owner.Invite(s.t.Context(), api.NewInvitation{Email: email, Role: role})
	require.NoError(s.t, err)
	return invitation.URL[len(s.URL):]
}

// browser keeps cookies and follows no redirect.
type browser struct {
	scene
	client *http.Client
	header http.Header
}

type page struct {
	status         int
	location, text string
}

func (s scene) browser() browser {
	jar, err := cookiejar.New(nil)
	require.NoError(s.t, err)
	return browser{s, &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}, http.Header{}}
}

func (s scene) signedIn(email string) browser {
	b := s.browser()
	require.Equal(s.t, http.StatusSeeOther, b.post(account.LinkPath+s.Link(email)).status)
	return b
}

func (b browser) get(path string) page { return b.send(http.MethodGet, path) }

// post sends a form whose fields are in the path's query.
func (b browser) post(path string) page { return b.send(http.MethodPost, path) }

func (b browser) send(method, path string) page {
	request, err := http.NewRequest(method, b.URL+path, http.NoBody)
	require.NoError(b.t, err)
	request.Header = b.header.Clone()
	response, err := b.client.Do(request)
	require.NoError(b.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	location := response.Header.Get("Location")
	if refresh := response.Header.Get("Refresh"); refresh != "" {
		location = refresh[len("0; url="):]
	}
	return page{response.StatusCode, location, html.UnescapeString(string(body))}
}

// me gives who the browser is, or nothing.
func (b browser) me() (me api.Identity) {
	if reply := b.get("/api/v1/me"); reply.status == http.StatusOK {
		require.NoError(b.t, json.Unmarshal([]byte(reply.text), &me))
	}
	return me
}

// seats gives the browser's workspaces as name:role.
func (b browser) seats() (seats []string) {
	var list api.Workspaces
	require.NoError(b.t, json.Unmarshal([]byte(b.get("/api/v1/workspaces").text), &list))
	for _, workspace := range list.Workspaces {
		seats = append(seats, workspace.Name+":"+workspace.Role)
	}
	return seats
}

func (b browser) signIn(said claims) page {
	return b.get(b.callback(b.get("/oidc/start"), script{token: said}))
}

// callback plays the provider's part after a page has sent the browser there.
// The script's claims replace those of a good token, and nil leaves one out.
func (b browser) callback(sent page, s script) string {
	address, err := url.Parse(sent.location)
	require.NoError(b.t, err)
	asked := address.Query()
	require.Equal(b.t, "S256", asked.Get("code_challenge_method"), sent.text)
	said := claims{"iss": b.provider.URL, "aud": "intray", "sub": "subject", "nonce": asked.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(said, s.token)
	maps.DeleteFunc(said, func(_ string, value any) bool { return value == nil })
	if s.raw == "" {
		s.raw = sign(b.provider.key, said)
	}
	if s.userinfo == nil {
		s.userinfo = claims{"sub": said["sub"]}
	}
	code := rand.Text()
	b.provider.scripts.Store(code, s)
	return oidc.CallbackPath + "?code=" + code + "&state=" + asked.Get("state")
}
