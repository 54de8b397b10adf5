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
	link, err := issueOwn(ctx, conn, Grant{Member: Member{PersonID: personID}, Kind: kindLink, Lifetime: linkLifetime})
	return link.Secret, err
}

// LinkHolder gives the email, labelled, of the person whom a sign-in link is
// for, without spending it. For a link that won't work it gives nothing.
func LinkHolder(ctx context.Context, conn authdb.DBTX, secret string) (string, error) {
	person, err := authdb.New(conn).LinkHolder(ctx, Hash(secret))
	if db.Missing(err) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("find the link: %w", err)
	}
	return Label("", person.Email, person.Verified), nil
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
	return issueOwn(ctx, conn, Grant{Member: Member{PersonID: personID}, Kind: KindBrowser, Name: device, Lifetime: browserLifetime})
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
	secret := g.cookies.Get(r, CookieName)
	if secret == "" {
		return nil, ErrUnknown
	}
	principals, err := g.resolve(r.Context(), secret)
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
	_, err := authdb.New(g.pool).TokenSpend(r.Context(), Hash(g.cookies.Get(r, CookieName)), string(KindBrowser))
	ended := !db.Missing(err)
	if ended && err != nil {
		return fmt.Errorf("end the browser session: %w", err)
	}
	g.cookies.Set(w, CookieName, secret, maxAge)
	if !ended {
		return nil // or any stranger could have every credential rechecked
	}
	return g.Recheck(r.Context())
}

// MaxBrowsers is how many browser sessions a person can hold, and how many sign-in links.
const MaxBrowsers = 50

// issueOwn makes room by ending the one that has been idle longest, since a refusal would lock its person out.
func issueOwn(ctx context.Context, conn authdb.DBTX, grant Grant) (Token, error) {
	if err := authdb.New(conn).TokenTrim(ctx, grant.Member.PersonID, string(grant.Kind), MaxBrowsers-1); err != nil {
		return Token{}, fmt.Errorf("make room for a credential: %w", err)
	}
	return Issue(ctx, conn, grant)
}
