package oidc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	gooidc "github.com/coreos/go-oidc/v3/oidc"

	"github.com/intray/intray/auth"
)

const (
	googleIssuer = "https://accounts.google.com"
	maxSubject   = 255 // bytes, by the standard
)

// Identity is what a provider says of a person. Only the issuer and the subject say who it is.
type Identity struct {
	Issuer, Subject string
	Name            string
	Email           string // may be empty
	Verified        bool
	Groups          []string // nil if the provider didn't say, which is not the same as none
}

// claims is loosely typed, since providers differ on what is a string, a list or a boolean.
type claims map[string]any

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// check makes the tests of an ID token that go-oidc leaves to its caller.
func (p *Provider) check(token *gooidc.IDToken, nonce string) (claims, error) {
	var said claims
	if err := token.Claims(&said); err != nil {
		return nil, fmt.Errorf("the ID token can't be read: %w", err)
	}
	switch party := said.text("azp"); {
	case nonce == "" || token.Nonce != nonce:
		return nil, errors.New("the ID token belongs to another sign-in")
	case token.Subject == "" || len(token.Subject) > maxSubject || strings.ContainsRune(token.Subject, 0):
		return nil, errors.New("the ID token has no usable subject")
	case party != p.ClientID && (party != "" || len(token.Audience) > 1):
		return nil, errors.New("the ID token was issued to another client than --oidc-client-id")
	}
	return said, nil
}

// incomplete reports whether the userinfo endpoint may know more than the ID token.
func (p *Provider) incomplete(said claims) bool {
	return said["email"] == nil || said["email_verified"] == nil || said[p.groupsClaim()] == nil
}

// add fills in from userinfo what the ID token left out.
func (c claims) add(info *gooidc.UserInfo) error {
	var more claims
	if err := info.Claims(&more); err != nil || info.Subject != c.text("sub") {
		return errors.New("the identity provider gave the details of somebody else")
	}
	// Each source vouches only for the address that it names itself.
	if !strings.EqualFold(c.text("email"), info.Email) {
		silent := c
		if c["email"] != nil {
			silent = more
		}
		delete(silent, "email_verified")
		delete(silent, "xms_edov")
	}
	maps.Copy(more, c)
	maps.Copy(c, more)
	return nil
}

func (p *Provider) identity(said claims) Identity {
	identity := Identity{Issuer: p.Issuer, Subject: said.text("sub"), Name: said.text("name")}
	if email := said.text("email"); auth.IsEmail(email) {
		identity.Email, identity.Verified = email, p.vouches(said)
	}
	switch groups := said[p.groupsClaim()].(type) {
	case string:
		identity.Groups = []string{groups}
	case []any:
		identity.Groups = make([]string, len(groups))
		for i, group := range groups {
			identity.Groups[i] = fmt.Sprint(group)
		}
	}
	return identity
}

func (p *Provider) vouches(said claims) bool {
	// Anybody can keep a Google account under an address that they once had.
	if p.Issuer == googleIssuer && said.text("hd") == "" && !strings.HasSuffix(said.text("email"), "@gmail.com") {
		return false
	}
	// Entra sends the second claim in place of the first, and sometimes as "1".
	for _, name := range []string{"email_verified", "xms_edov"} {
		if verdict := said[name]; verdict != nil {
			return verdict == true || verdict == "true" || verdict == "1"
		}
	}
	return p.TrustEmail
}

func (p *Provider) groupsClaim() string { return cmp.Or(p.GroupsClaim, "groups") }
