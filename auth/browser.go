package auth

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
)

// CookieName names the cookie that holds a browser's session.
const CookieName = "intray_session"

const (
	linkLifetime    = 24 * time.Hour
	browserLifetime = 30 * 24 * time.Hour
)

// IssueLink gives the secret of a single-use sign-in link for the person whose verified email this is.
func IssueLink(ctx context.Context, conn authdb.DBTX, email string) (string, error) {
	personID, err := PersonByEmail(ctx, conn, email)
	if err != nil {
		return "", err
	}
	return IssueLinkFor(ctx, conn, personID)
}

// IssueLinkFor is IssueLink by a person's id.
func IssueLinkFor(ctx context.Context, conn authdb.DBTX, personID string) (string, error) {
	link, err := Issue(ctx, conn, Grant{Member: Member{PersonID: personID}, Kind: kindLink, Lifetime: linkLifetime})
	return link.Secret, err
}

// SpendLink gives the person whom a sign-in link is for. It fails with
// ErrUnknown if the link is wrong, used or expired.
func SpendLink(ctx context.Context, conn authdb.DBTX, secret string) (personID string, err error) {
	personID, err = authdb.New(conn).TokenSpend(ctx, Hash(secret), string(kindLink))
	if db.Missing(err) {
		return "", ErrUnknown
	}
	if err != nil {
		return "", fmt.Errorf("spend the link: %w", err)
	}
	return personID, nil
}

// IssueBrowser starts a browser session, named for its device. Pass it to SetCookie.
func IssueBrowser(ctx context.Context, conn authdb.DBTX, personID, device string) (Token, error) {
	return Issue(ctx, conn, Grant{Member: Member{PersonID: personID}, Kind: KindBrowser, Name: device, Lifetime: browserLifetime})
}

// SetCookie gives a browser its session, and ends the one that it had.
func (g *Guard) SetCookie(w http.ResponseWriter, r *http.Request, session Token) error {
	return g.replaceCookie(w, r, session.Secret, int(browserLifetime.Seconds()))
}

// SignOut ends the browser's session and clears its cookie.
func (g *Guard) SignOut(w http.ResponseWriter, r *http.Request) error {
	return g.replaceCookie(w, r, "", -1)
}

// Browser gives the principals of a request's cookie, one for each of the
// person's workspaces, oldest first and archived last, or fails with ErrUnknown.
func (g *Guard) Browser(r *http.Request) ([]Principal, error) {
	cookie, err := r.Cookie(CookieName)
	if err != nil {
		return nil, ErrUnknown
	}
	principals, err := g.resolve(r.Context(), cookie.Value)
	if err == nil && principals[0].Kind != KindBrowser {
		return nil, ErrUnknown
	}
	return principals, err
}

// Request gives the principals of a request's bearer token or, if it has no
// Authorization header, of its cookie.
func (g *Guard) Request(r *http.Request) ([]Principal, error) {
	header := r.Header.Get("Authorization")
	if header == "" {
		return g.Browser(r)
	}
	scheme, secret, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil, ErrUnknown
	}
	principal, err := g.Token(r.Context(), strings.TrimSpace(secret))
	if err != nil {
		return nil, err
	}
	return []Principal{principal}, nil
}

func (g *Guard) replaceCookie(w http.ResponseWriter, r *http.Request, secret string, maxAge int) error {
	if old, err := r.Cookie(CookieName); err == nil {
		_, err := authdb.New(g.pool).TokenSpend(r.Context(), Hash(old.Value), string(KindBrowser))
		if err != nil && !db.Missing(err) {
			return fmt.Errorf("end the browser session: %w", err)
		}
	}
	http.SetCookie(w, &http.Cookie{
		Name: CookieName, Value: secret, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: g.secure, SameSite: http.SameSiteLaxMode,
	})
	return g.Recheck(r.Context())
}
