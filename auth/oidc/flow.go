package oidc

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// A sign-in under way is kept only in the browser, so any replica can finish it.
// Its cookie is named for its state, so several tabs can sign in at once.
const (
	flowCookie   = "intray_oidc_"
	flowLifetime = 10 * time.Minute
)

// Start begins a sign-in, and gives the URL to send the browser to. Finish
// gives back what is carried, which the browser could have changed.
func (p *Provider) Start(w http.ResponseWriter, r *http.Request, carried url.Values) (string, error) {
	found, err := p.discover(r.Context())
	if err != nil {
		return "", err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	carried.Set("nonce", nonce)
	carried.Set("verifier", verifier)
	p.cookies.Set(w, flowCookie+state, carried.Encode(), int(flowLifetime.Seconds()))
	return p.client(found).AuthCodeURL(state, gooidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), nil
}

// Finish takes the provider's callback. Its errors are fit to show.
func (p *Provider) Finish(w http.ResponseWriter, r *http.Request) (Identity, url.Values, error) {
	query := r.URL.Query()
	name := flowCookie + query.Get("state")
	kept := p.cookies.Get(r, name)
	if kept == "" {
		return Identity{}, nil, fmt.Errorf("it took too long, or was not started in this browser at %s, the address that --public-url sets", p.publicURL)
	}
	p.cookies.Set(w, name, "", -1)
	carried, _ := url.ParseQuery(kept) // a damaged one fails the checks below
	if query.Has("error") {
		return Identity{}, nil, fmt.Errorf("the identity provider answered %.60q: %.300q", query.Get("error"), query.Get("error_description"))
	}
	identity, err := p.redeem(r, carried)
	return identity, carried, err
}

func (p *Provider) redeem(r *http.Request, carried url.Values) (Identity, error) {
	ctx := gooidc.ClientContext(r.Context(), p.http)
	found, err := p.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	grant, err := p.client(found).Exchange(ctx, r.URL.Query().Get("code"), oauth2.VerifierOption(carried.Get("verifier")))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode != "" {
		return Identity{}, fmt.Errorf("the identity provider refused the code with %.60q; if that happens again, check --oidc-client-id and its secret", refusal.ErrorCode)
	}
	if err != nil {
		return Identity{}, fmt.Errorf("%w: %.200s", ErrProvider, err.Error())
	}
	raw, _ := grant.Extra("id_token").(string)
	token, err := found.Verifier(&gooidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	if err != nil {
		return Identity{}, fmt.Errorf("the ID token is not valid (%.300s); check --oidc-issuer, --oidc-client-id and the server's clock", err.Error())
	}
	said, err := p.check(token, carried.Get("nonce"))
	if err != nil {
		return Identity{}, err
	}
	if found.UserInfoEndpoint() != "" && p.incomplete(said) {
		info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(grant))
		if err != nil {
			return Identity{}, fmt.Errorf("%w: read the user's details: %.200s", ErrProvider, err.Error())
		}
		if err := said.add(info); err != nil {
			return Identity{}, err
		}
	}
	return p.identity(said), nil
}
