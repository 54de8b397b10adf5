package account_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/account"
	"github.com/intray/intray/server/servertest"
)

func TestInvitingAColleaguesEmailDoesNotMakeOneThatColleague(t *testing.T) {
	t.Parallel()
	s, ctx := start(t, server.AccountsConfig{}), t.Context()
	s.Person("colleague@example.com", "theirs", auth.RoleOwner)
	colleague := s.signedIn("colleague@example.com").me()

	link := s.invite("colleague@example.com", "admin")
	inviter, private := s.signedIn(servertest.OwnerEmail), s.browser()
	inviter.post(link)
	assert.Equal(t, servertest.OwnerEmail, inviter.me().Name)
	assert.Equal(t, http.StatusOK, private.get(link).status, "neither a member nor a preview spends it")
	assert.Equal(t, http.StatusUnprocessableEntity, private.post(link+"?name=colleague@example.com").status)
	assert.Equal(t, "/w/acme", private.post(link).location)
	assert.NotEqual(t, colleague.Person, private.me().Person)
	assert.Equal(t, "colleague@example.com (unverified)", private.me().Name)
	assert.Equal(t, []string{"acme:admin", "Personal:owner"}, private.seats())
	assert.Equal(t, colleague.Person, s.signedIn("colleague@example.com").me().Person)
	assert.ErrorContains(t, account.Verify(ctx, s.Pool, private.me().Person, "colleague@example.com"), "somebody else's")

	// Nor does it capture or block somebody who has yet to come.
	early := s.browser()
	early.post(s.invite("future@example.com", "member") + "?name=Future")
	assert.Equal(t, "Future (unverified)", early.me().Name)
	_, err := auth.IssueLink(ctx, s.Pool, "future@example.com")
	assert.ErrorContains(t, err, "nobody here")
	future, err := auth.Enrol(ctx, s.Pool, "future@example.com", "secret", auth.RoleOwner)
	require.NoError(t, err)
	assert.NotEqual(t, early.me().Person, future.PersonID)

	require.NoError(t, account.Verify(ctx, s.Pool, early.me().Person, "early@example.com"))
	assert.Equal(t, "Future", s.signedIn("early@example.com").me().Name)
}

func TestSomebodyElsesLinkSaysSoAndDisplacesNobody(t *testing.T) {
	t.Parallel()
	s := start(t, server.AccountsConfig{})
	s.Person("rival@example.com", "rival", auth.RoleOwner)
	owner, link := s.signedIn(servertest.OwnerEmail), account.LinkPath+s.Link("rival@example.com")
	assert.Contains(t, owner.get(link).text, "signs you in as rival@example.com")
	assert.Equal(t, http.StatusConflict, owner.post(link).status)
	assert.Equal(t, servertest.OwnerEmail, owner.me().Name)
	assert.Equal(t, http.StatusSeeOther, s.browser().post(link).status, "the refusal didn't spend it")
	assert.NotContains(t, owner.get(link).text, "rival@example.com")
	assert.Equal(t, http.StatusSeeOther, owner.post(account.LinkPath+s.Link(servertest.OwnerEmail)).status, "one's own renews the session")
}

func TestAPurgeUnderWayHoldsUpNoSignIn(t *testing.T) {
	t.Parallel()
	s := start(t, server.AccountsConfig{})
	s.Person(servertest.OwnerEmail, "going", auth.RoleViewer)
	purge, err := s.Pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = purge.Exec(t.Context(), "SELECT FROM workspaces WHERE slug = 'going' FOR UPDATE")
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err = s.Account.ByLink(ctx, s.Link(servertest.OwnerEmail), "", "a browser")
	assert.NoError(t, errors.Join(err, purge.Rollback(t.Context())))
}

func TestAnInvitationAdmitsOnePerson(t *testing.T) {
	t.Parallel()
	s := start(t, server.AccountsConfig{})
	link, statuses := s.invite("new@example.com", "member"), make([]int, 6)
	var racing sync.WaitGroup
	for i := range statuses {
		racing.Go(func() { statuses[i] = s.browser().post(link).status })
	}
	racing.Wait()
	assert.Equal(t, []int{http.StatusSeeOther}, slices.DeleteFunc(statuses, func(status int) bool { return status == http.StatusNotFound }))

	s.Person("founder@example.com", "theirs", auth.RoleOwner)
	founder := s.signedIn("founder@example.com")
	founder.post(s.invite("other@example.com", "viewer"))
	assert.Equal(t, []string{"theirs:owner", "acme:viewer"}, founder.seats())

	link = s.invite("late@example.com", "member")
	_, err := s.Pool.Exec(t.Context(), "UPDATE invitations SET expires_at = now()")
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, s.browser().post(link).status)
}

func TestBrowserSessionsAreTheirOwnersToEnd(t *testing.T) {
	t.Parallel()
	s := start(t, server.AccountsConfig{})
	s.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	laptop, phone, tablet, member := s.signedIn(servertest.OwnerEmail), s.browser(), s.signedIn(servertest.OwnerEmail), s.signedIn("member@example.com")
	ownLink := func() string { return regexp.MustCompile(`/signin/\w+`).FindString(laptop.post("/account/link").text) }
	phone.post(ownLink())
	assert.Equal(t, laptop.me().Person, phone.me().Person)

	endPhone := "/account/browsers/" + phone.me().ID + "/end"
	member.post(endPhone)
	member.post("/account/browsers/%00/end")
	laptop.header.Set("Sec-Fetch-Site", "cross-site")
	assert.Equal(t, http.StatusForbidden, laptop.post(endPhone).status)
	assert.NotZero(t, phone.me())
	laptop.header.Del("Sec-Fetch-Site")
	laptop.post(endPhone)
	assert.Zero(t, phone.me())
	assert.NotZero(t, tablet.me())

	unused := ownLink()
	laptop.post("/account/browsers/end")
	assert.Zero(t, tablet.me())
	assert.Equal(t, http.StatusUnauthorized, phone.post(unused).status)
	assert.NotZero(t, laptop.me())
	assert.NotZero(t, member.me())
}

func TestAddressesComeOnlyFromNamedProxies(t *testing.T) {
	t.Parallel()
	direct := start(t, server.AccountsConfig{})
	proxied := start(t, server.AccountsConfig{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	for want, s := range map[string]scene{"127.0.0.1": direct, "203.0.113.7": proxied} {
		b := s.browser()
		b.header.Set("X-Forwarded-For", "198.51.100.1, 203.0.113.7")
		b.post(account.LinkPath + s.Link(servertest.OwnerEmail))
		log, err := s.Owner.Audit(t.Context(), "")
		require.NoError(t, err)
		assert.Equal(t, "With a link, in a browser at "+want, log.Entries[0].Detail)

		for i := 0; b.post(account.LinkPath+"wrong").status != http.StatusTooManyRequests; i++ {
			require.Less(t, i, 5000, "sign-ins are never limited")
			b.header.Set("X-Forwarded-For", fmt.Sprintf("198.51.%d.%d, 203.0.113.7", i/256, i%256))
		}
	}
	neighbour := proxied.browser()
	neighbour.header.Set("X-Forwarded-For", "203.0.113.8")
	assert.Equal(t, http.StatusUnauthorized, neighbour.post(account.LinkPath+"wrong").status)
}
