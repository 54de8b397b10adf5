package auth

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/db"
	"github.com/intray/intray/db/authdb"
)

// CookieName names the cookie that holds a browser's session.
const CookieName = "intray_session"

const (
	linkLifetime    = 24 * time.Hour
	browserLifetime = 30 * 24 * time.Hour
)

// IssueLink gives the secret of a single-use sign-in link for a person who exists.
func IssueLink(ctx context.Context, conn authdb.DBTX, email string) (string, error) {
	personID, err := authdb.New(conn).PersonByEmail(ctx, strings.TrimSpace(email))
	if db.Missing(err) {
		return "", fmt.Errorf("nobody here has the email %q: add them with intray admin token", email)
	}
	if err != nil {
		return "", fmt.Errorf("find the person: %w", err)
	}
	link, err := Issue(ctx, conn, Grant{Member: Member{PersonID: personID}, Kind: kindLink, Lifetime: linkLifetime})
	return link.Secret, err
}

// SignIn spends a sign-in link and sets the cookie. It fails with ErrUnknown
// if the link is wrong, used or expired.
func (g *Guard) SignIn(w http.ResponseWriter, r *http.Request, link string) error {
	ctx := r.Context()
	var session Token
	err := pgx.BeginFunc(ctx, g.pool, func(tx pgx.Tx) error {
		personID, err := authdb.New(tx).TokenSpend(ctx, Hash(link), string(kindLink))
		if db.Missing(err) {
			return ErrUnknown
		}
		if err != nil {
			return fmt.Errorf("spend the link: %w", err)
		}
		session, err = Issue(ctx, tx, Grant{Member: Member{PersonID: personID}, Kind: KindBrowser, Lifetime: browserLifetime})
		return err
	})
	if err != nil {
		return err
	}
	g.setCookie(w, session.Secret, int(browserLifetime.Seconds()))
	return nil
}

// SignOut ends the browser's session and clears its cookie.
func (g *Guard) SignOut(w http.ResponseWriter, r *http.Request) error {
	if cookie, err := r.Cookie(CookieName); err == nil {
		_, err := authdb.New(g.pool).TokenSpend(r.Context(), Hash(cookie.Value), string(KindBrowser))
		if err != nil && !db.Missing(err) {
			return fmt.Errorf("end the browser session: %w", err)
		}
	}
	g.setCookie(w, "", -1)
	return g.Recheck(r.Context())
}

// Browser gives the principals of a request's cookie, one for each of the
// person's workspaces and oldest first, or fails with ErrUnknown.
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

func (g *Guard) setCookie(w http.ResponseWriter, secret string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: CookieName, Value: secret, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: g.secure, SameSite: http.SameSiteLaxMode,
	})
}
