package auth_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestReplicasAgreeOnOneFirstOwner(t *testing.T) {
	t.Parallel()
	pool := dbtest.Pool(t)
	var (
		created  atomic.Int32
		replicas sync.WaitGroup
	)
	for _, name := range []string{"a", "b", "c", "d"} {
		replicas.Go(func() {
			owner, err := auth.FirstOwner(t.Context(), pool, name+"@example.com", name)
			if assert.NoError(t, err) && owner.Created {
				created.Add(1)
			}
		})
	}
	replicas.Wait()
	assert.EqualValues(t, 1, created.Load())
}

func TestEnrolFindsAPersonWhateverTheCaseAndKeepsTheirRole(t *testing.T) {
	t.Parallel()
	pool := dbtest.Pool(t)
	first, err := auth.Enrol(t.Context(), pool, "viewer@example.com", "acme", auth.RoleViewer)
	require.NoError(t, err)
	again, err := auth.Enrol(t.Context(), pool, " Viewer@Example.com", "acme", auth.RoleOwner)
	require.NoError(t, err)
	assert.Equal(t, first.PersonID, again.PersonID)
	assert.Equal(t, auth.RoleViewer, again.Role)

	_, err = auth.Enrol(t.Context(), pool, "nobody", "acme", auth.RoleOwner)
	assert.ErrorContains(t, err, "not an email")
	_, err = auth.Enrol(t.Context(), pool, "owner@example.com", "Acme Inc", auth.RoleOwner)
	assert.ErrorContains(t, err, "lower-case")
}

func TestALinkSignsInOnceAndNoSecretPassesForAnotherKind(t *testing.T) {
	t.Parallel()
	pool := dbtest.Pool(t)
	guard := auth.NewGuard(pool, slog.New(slog.DiscardHandler), true)
	member, err := auth.Enrol(t.Context(), pool, "owner@example.com", "acme", auth.RoleOwner)
	require.NoError(t, err)
	personal, err := auth.Issue(t.Context(), pool, auth.Grant{Member: member, Kind: auth.KindPersonal})
	require.NoError(t, err)
	link, err := auth.IssueLink(t.Context(), pool, member.Email)
	require.NoError(t, err)
	withCookie := func(secret string) *http.Request {
		r := httptest.NewRequest(http.MethodPost, "/", nil)
		r.AddCookie(&http.Cookie{Name: "__Host-" + auth.CookieName, Value: secret})
		return r
	}

	_, err = guard.Token(t.Context(), link)
	require.ErrorIs(t, err, auth.ErrUnknown)
	_, err = guard.Browser(withCookie(personal.Secret))
	require.ErrorIs(t, err, auth.ErrUnknown)
	_, err = auth.SpendLink(t.Context(), pool, personal.Secret)
	require.ErrorIs(t, err, auth.ErrUnknown)

	personID, err := auth.SpendLink(t.Context(), pool, link)
	require.NoError(t, err)
	_, err = auth.SpendLink(t.Context(), pool, link)
	require.ErrorIs(t, err, auth.ErrUnknown)
	session, err := auth.IssueBrowser(t.Context(), pool, personID, "a browser")
	require.NoError(t, err)
	reply := httptest.NewRecorder()
	require.NoError(t, guard.SetCookie(reply, withCookie(""), session))
	cookie, err := http.ParseSetCookie(reply.Header().Get("Set-Cookie"))
	require.NoError(t, err)
	assert.True(t, cookie.HttpOnly && cookie.Secure && cookie.SameSite == http.SameSiteLaxMode)
	principals, err := guard.Browser(withCookie(cookie.Value))
	require.NoError(t, err)
	assert.Equal(t, member, principals[0].Member)
	_, err = guard.Token(t.Context(), cookie.Value)
	require.ErrorIs(t, err, auth.ErrUnknown)

	planted := httptest.NewRequest(http.MethodPost, "/", nil)
	planted.AddCookie(&http.Cookie{Name: auth.CookieName, Value: cookie.Value})
	_, err = guard.Browser(planted)
	require.ErrorIs(t, err, auth.ErrUnknown, "a sibling subdomain could have set a cookie with no prefix")
	queries := pool.Stat().AcquireCount()
	require.NoError(t, guard.SignOut(httptest.NewRecorder(), withCookie("made up")))
	assert.Equal(t, queries+1, pool.Stat().AcquireCount(), "a stranger's sign-out rechecks nobody")

	require.NoError(t, guard.SignOut(httptest.NewRecorder(), withCookie(cookie.Value)))
	_, err = guard.Browser(withCookie(cookie.Value))
	require.ErrorIs(t, err, auth.ErrUnknown)

	link, err = auth.IssueLink(t.Context(), pool, member.Email)
	require.NoError(t, err)
	_, err = pool.Exec(t.Context(), "UPDATE tokens SET expires_at = now() WHERE kind = 'link'")
	require.NoError(t, err)
	_, err = auth.SpendLink(t.Context(), pool, link)
	require.ErrorIs(t, err, auth.ErrUnknown)
}
