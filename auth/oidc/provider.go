// Package oidc signs people in at an OpenID Connect provider, by the code flow
// with PKCE, state and a nonce. It says who somebody is, not whether they get in.
package oidc

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/intray/intray/auth"
)

// CallbackPath is where the provider sends the browser back to.
const CallbackPath = "/oidc/callback"

const (
	callTimeout = 10 * time.Second
	maxReply    = 1 << 20
)

// ErrProvider is in every error that comes of the provider's not answering as it should.
var ErrProvider = errors.New("the identity provider can't be used")

// Config names a provider and Intray's client there.
type Config struct {
	Issuer       string
	ClientID     string
	ClientSecret string   // empty for a public client
	Scopes       []string // beyond openid, email and profile
	GroupsClaim  string   // "groups" if empty
	TrustEmail   bool     // an email counts as verified unless the provider says that it isn't
}

// Provider is a provider. It is first called at the first sign-in, so that its
// outage stops nothing else.
type Provider struct {
	Config
	publicURL  string
	cookies    auth.Cookies
	http       *http.Client
	discovered atomic.Pointer[gooidc.Provider]
}

// New makes a Provider for the server at publicURL.
func New(config Config, publicURL string) *Provider {
	return &Provider{
		Config: config, publicURL: publicURL, cookies: auth.Cookies{Secure: strings.HasPrefix(publicURL, "https://")},
		http: &http.Client{Timeout: callTimeout, Transport: bounded{}},
	}
}

func (p *Provider) discover(ctx context.Context) (*gooidc.Provider, error) {
	if found := p.discovered.Load(); found != nil {
		return found, nil
	}
	found, err := gooidc.NewProvider(gooidc.ClientContext(ctx, p.http), p.Issuer)
	if mismatch, ok := errors.AsType[*gooidc.IssuerMismatchError](err); ok {
		return nil, fmt.Errorf("%w: it calls itself %.200q, and --oidc-issuer must be exactly that, with a tenant's own id in place of any {tenantid}",
			ErrProvider, mismatch.Discovered)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: check that it is up, and --oidc-issuer (%.200s)", ErrProvider, err.Error())
	}
	p.discovered.Store(found)
	return found, nil
}

func (p *Provider) client(found *gooidc.Provider) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: found.Endpoint(), RedirectURL: p.publicURL + CallbackPath,
		Scopes: append([]string{gooidc.ScopeOpenID, "email", "profile"}, p.Scopes...),
	}
}

// bounded limits the size of the provider's replies, which go-oidc reads whole.
type bounded struct{}

func (bounded) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}
