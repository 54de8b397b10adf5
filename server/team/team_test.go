package team_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

const (
	patience = 30 * time.Second
	glance   = 20 * time.Millisecond
)

func start(t *testing.T) *servertest.Server {
	t.Helper()
	t.Parallel()
	return servertest.Start(t, servertest.Options{Lease: time.Hour})
}

// ok gives what a call returned, and panics, which fails the test, if it was refused.
func ok[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func status[T any](_ T, err error) int { return api.StatusOf(err) }

func actions(t *testing.T, c *api.Client) (oldestFirst []string) {
	t.Helper()
	for _, entry := range slices.Backward(ok(c.Audit(t.Context(), "")).Entries) {
		oldestFirst = append(oldestFirst, entry.Action)
	}
	return oldestFirst
}

func TestRolesAndTheLastOwner(t *testing.T) {
	s, ctx := start(t), t.Context()
	admin := s.Person("admin@example.com", servertest.Workspace, auth.RoleAdmin)
	member := s.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	rival := s.Person("rival@example.com", "rival", auth.RoleOwner)
	id := func(c *api.Client) string { return ok(c.Me(ctx)).Person }

	assert.Equal(t, http.StatusForbidden, status(member.SetRole(ctx, id(member), "admin")))
	assert.Equal(t, http.StatusForbidden, status(admin.SetRole(ctx, id(admin), "owner")))
	assert.Equal(t, http.StatusForbidden, status(admin.SetRole(ctx, id(s.Owner), "member")))
	assert.Equal(t, http.StatusForbidden, status(admin.Invite(ctx, api.NewInvitation{Email: "new@example.com", Role: "owner"})))
	assert.Equal(t, http.StatusForbidden, api.StatusOf(admin.RemoveMember(ctx, id(s.Owner))))
	assert.Equal(t, http.StatusForbidden, api.StatusOf(s.Agent().RemoveMember(ctx, id(s.Owner))))
	assert.Equal(t, http.StatusNotFound, status(s.Owner.SetRole(ctx, id(rival), "member")))
	assert.Equal(t, http.StatusNotFound, api.StatusOf(s.Owner.RemoveMember(ctx, "\x00")))
	assert.Equal(t, http.StatusConflict, status(s.Owner.SetRole(ctx, id(s.Owner), "admin")))
	assert.Equal(t, http.StatusConflict, api.StatusOf(s.Owner.RemoveMember(ctx, id(s.Owner))))

	ok(admin.Invite(ctx, api.NewInvitation{Email: "new@example.com", Role: "admin"}))
	agent := s.Token(admin, api.NewToken{Kind: "agent"})
	assert.Equal(t, "viewer", ok(s.Owner.SetRole(ctx, id(admin), "viewer")).Role)
	assert.Equal(t, http.StatusForbidden, status(agent.File(ctx, api.NewItem{Title: "Outranks"})))
	assert.Empty(t, ok(s.Owner.Invitations(ctx)).Invitations, "an invitation doesn't outrank its maker")

	require.NoError(t, member.RemoveMember(ctx, id(member)))
	assert.Equal(t, http.StatusUnauthorized, status(member.Me(ctx)))
	assert.Len(t, ok(admin.Members(ctx)).Members, 2)
	assert.Equal(t, []string{"token.create", "invitation.create", "token.create", "member.role", "member.remove"}, actions(t, s.Owner))
	assert.Empty(t, actions(t, rival))
}

func TestADemotedAdminsWorkerIsNoLongerTheTeams(t *testing.T) {
	s, ctx := start(t), t.Context()
	admin := s.Person("admin@example.com", servertest.Workspace, auth.RoleAdmin)
	s.Token(admin, api.NewToken{Kind: "worker", Shared: true})
	for _, step := range []struct {
		role   string
		shared bool
	}{{"owner", true}, {"member", false}, {"admin", false}} {
		ok(s.Owner.SetRole(ctx, ok(admin.Me(ctx)).Person, step.role))
		assert.Equal(t, step.shared, ok(admin.Tokens(ctx)).Tokens[0].Shared, step.role)
	}
}

func TestOwnersWhoAllLeaveAtOnceLeaveOne(t *testing.T) {
	s := start(t)
	replica := servertest.Start(t, servertest.Options{Pool: s.Pool})
	owners := []*api.Client{s.Owner}
	for i := range 8 {
		via := []*servertest.Server{s, replica}[i%2]
		owners = append(owners, via.Person(fmt.Sprintf("owner%d@example.com", i), servertest.Workspace, auth.RoleOwner))
	}
	refusals := make([]int, len(owners))
	var leaving sync.WaitGroup
	for i, owner := range owners {
		leaving.Go(func() { refusals[i] = api.StatusOf(owner.RemoveMember(t.Context(), ok(owner.Me(t.Context())).Person)) })
	}
	leaving.Wait()
	assert.Equal(t, []int{http.StatusConflict}, slices.DeleteFunc(refusals, func(status int) bool { return status == 0 }))
}

func TestEndedAccessEndsAStreamAndAClaimOnAnotherReplica(t *testing.T) {
	for name, end := range map[string]func(t *testing.T, owner *api.Client, held []api.TokenRow){
		"revoked": func(t *testing.T, owner *api.Client, held []api.TokenRow) {
			for _, token := range held {
				require.NoError(t, owner.RevokeToken(t.Context(), token.ID))
			}
		},
		"removed": func(t *testing.T, owner *api.Client, held []api.TokenRow) {
			require.NoError(t, owner.RemoveMember(t.Context(), held[0].Person))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, ctx := start(t), t.Context()
			replica := servertest.Start(t, servertest.Options{Pool: s.Pool})
			member := replica.Person("member@example.com", servertest.Workspace, auth.RoleMember)
			worker := replica.Token(member, api.NewToken{Kind: "worker"})

			request := ok(http.NewRequestWithContext(ctx, http.MethodGet, member.Endpoint("stream"), http.NoBody))
			request.Header.Set("Authorization", "Bearer "+member.Token)
			stream, err := (&http.Client{Timeout: patience}).Do(request)
			require.NoError(t, err)
			defer stream.Body.Close()
			require.Equal(t, http.StatusOK, stream.StatusCode)
			claimed := make(chan int, 1)
			go func() { claimed <- status(worker.Claim(ctx, api.ClaimRequest{Wait: int(patience.Seconds())})) }()
			// A token's use is noted only after its request has been let in.
			require.Eventually(t, func() bool { return ok(member.Tokens(ctx)).Tokens[0].UsedAt != nil }, patience, glance)
			require.Empty(t, claimed)

			end(t, s.Owner, ok(member.Tokens(ctx)).Tokens)
			ended := time.Now()
			_, err = io.Copy(io.Discard, stream.Body)
			require.NoError(t, err)
			assert.Equal(t, http.StatusUnauthorized, <-claimed)
			t.Log("both ended after", time.Since(ended))
		})
	}
}

func TestTokensAreListedExpireAndAreLimited(t *testing.T) {
	s, ctx := start(t), t.Context()
	member := s.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	agent := s.Token(member, api.NewToken{Kind: "agent", Name: " night\nshift\u202e", ExpiresIn: 3600})
	assert.Len(t, ok(s.Owner.Tokens(ctx)).Tokens, 3)
	own := ok(member.Tokens(ctx)).Tokens
	require.Len(t, own, 2)
	assert.Equal(t, "night shift", own[0].Name)
	assert.Nil(t, own[0].UsedAt)
	assert.Equal(t, time.Hour, own[0].ExpiresAt.Sub(own[0].CreatedAt))
	assert.Equal(t, http.StatusUnprocessableEntity, status(member.CreateToken(ctx, api.NewToken{Kind: "agent", ExpiresIn: -1})))

	brief := s.Token(member, api.NewToken{Kind: "personal", ExpiresIn: 1})
	require.Eventually(t, func() bool { return status(brief.Me(ctx)) == http.StatusUnauthorized }, patience, glance)
	assert.Len(t, ok(member.Tokens(ctx)).Tokens, 2)

	strict := servertest.Start(t, servertest.Options{Pool: s.Pool, Accounts: server.AccountsConfig{RateLimit: 1}})
	require.Eventually(t, func() bool { return status(strict.Client(agent.Token).Me(ctx)) == http.StatusTooManyRequests }, patience, time.Millisecond)
	ok(strict.Client(member.Token).Me(ctx))
}

func TestRepeatsUnderAKeyHappenOnce(t *testing.T) {
	s, ctx := start(t), t.Context()
	in := api.NewInvitation{Email: "new@example.com"}
	first, again := ok(s.Owner.Once("a").Invite(ctx, in)), ok(s.Owner.Once("a").Invite(ctx, in))
	assert.Equal(t, first.ID, again.ID)
	assert.NotEqual(t, first.URL, again.URL)
	require.NoError(t, s.Owner.RevokeInvitation(ctx, first.ID))
	assert.Empty(t, ok(s.Owner.Invitations(ctx)).Invitations)

	side := api.NewWorkspace{Slug: "side"}
	made := ok(s.Owner.Once("b").CreateWorkspace(ctx, side))
	assert.Equal(t, made, ok(s.Owner.Once("b").CreateWorkspace(ctx, side)))
	assert.Equal(t, http.StatusConflict, status(s.Owner.CreateWorkspace(ctx, side)))
	assert.Equal(t, http.StatusUnprocessableEntity, status(s.Owner.CreateWorkspace(ctx, api.NewWorkspace{Slug: "A/b"})))
	assert.Len(t, ok(s.Owner.Workspaces(ctx)).Workspaces, 2)
}

func TestTheAuditLogPages(t *testing.T) {
	s := start(t)
	for range api.DefaultPage + 1 {
		s.Agent()
	}
	first := ok(s.Owner.Audit(t.Context(), ""))
	last := ok(s.Owner.Audit(t.Context(), first.Next))
	assert.Len(t, first.Entries, api.DefaultPage)
	require.Len(t, last.Entries, 1)
	assert.NotContains(t, first.Entries, last.Entries[0])
	assert.Equal(t, servertest.OwnerEmail, last.Entries[0].By)
	assert.Empty(t, last.Next)
	assert.Equal(t, http.StatusUnprocessableEntity, status(s.Owner.Audit(t.Context(), "x")))
}

func TestAnArchivedWorkspaceIsOnlyRead(t *testing.T) {
	s, ctx := start(t), t.Context()
	admin, worker, agent := s.Person("admin@example.com", servertest.Workspace, auth.RoleAdmin), s.Worker(), s.Agent()
	task := ok(s.Owner.File(ctx, api.NewItem{Title: "Wait for me"}))
	assert.Equal(t, "Acme Inc", ok(admin.PatchWorkspace(ctx, api.WorkspacePatch{Name: new("Acme Inc")})).Name)
	assert.Equal(t, http.StatusForbidden, status(admin.PatchWorkspace(ctx, api.WorkspacePatch{Archived: new(true)})))
	assert.Equal(t, http.StatusConflict, api.StatusOf(s.Owner.PurgeWorkspace(ctx)))

	ok(s.Owner.PatchWorkspace(ctx, api.WorkspacePatch{Archived: new(true)}))
	_, err := worker.Claim(ctx, api.ClaimRequest{})
	assert.Equal(t, http.StatusLocked, api.StatusOf(err))
	assert.False(t, api.Final(err), "workers wait for a restore")
	assert.Equal(t, http.StatusLocked, status(agent.File(ctx, api.NewItem{Title: "More"})))
	assert.Equal(t, http.StatusLocked, status(s.Owner.Patch(ctx, task.ID, api.Patch{Title: new("Other")})))
	assert.Equal(t, http.StatusForbidden, api.StatusOf(admin.PurgeWorkspace(ctx)))
	ok(agent.Get(ctx, task.ID))

	ok(s.Owner.PatchWorkspace(ctx, api.WorkspacePatch{Archived: new(false)}))
	assert.Equal(t, task.ID, ok(worker.Claim(ctx, api.ClaimRequest{Wait: int(patience.Seconds())})).Item.ID)
	assert.Subset(t, actions(t, admin), []string{"workspace.rename", "workspace.archive", "workspace.restore"})
}

func TestPurgeLeavesNoRowInAnyTable(t *testing.T) {
	s, ctx := start(t), t.Context()
	rival := s.Person("rival@example.com", "rival", auth.RoleOwner)
	// Tables that purge has never heard of, one of which holds the other in place.
	ok(s.Pool.Exec(ctx, `
		CREATE TABLE parents (workspace_id text PRIMARY KEY REFERENCES workspaces);
		CREATE TABLE "Children" (workspace_id text REFERENCES parents);
		INSERT INTO parents SELECT id FROM workspaces;
		INSERT INTO "Children" SELECT id FROM workspaces`))
	for _, owner := range []*api.Client{s.Owner, rival} {
		ok(owner.Invite(ctx, api.NewInvitation{Email: "new@example.com"}))
		task := ok(owner.Once("key").File(ctx, api.NewItem{Title: "Confidential"}))
		worker := s.Token(owner, api.NewToken{Kind: "worker"})
		claim := ok(worker.Claim(ctx, api.ClaimRequest{Wait: int(patience.Seconds())}))
		require.NoError(t, worker.WriteLog(ctx, claim.ID, api.Log{Lines: []string{"Confidential"}}))
		ok(owner.Answer(ctx, task.ID, api.NewAnswer{Text: "Confidential"}))
	}
	purged := ok(auth.Enrol(ctx, s.Pool, servertest.OwnerEmail, servertest.Workspace, auth.RoleOwner))
	kept := ok(auth.Enrol(ctx, s.Pool, "rival@example.com", "rival", auth.RoleOwner))
	tables := ok(pgx.CollectRows(ok(s.Pool.Query(ctx, `
		SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema AND table_type = 'BASE TABLE'`)), pgx.RowTo[string]))
	mentioning := func(text string) (found []string) {
		for _, table := range tables {
			query := "SELECT EXISTS (SELECT FROM " + pgx.Identifier{table}.Sanitize() + " r WHERE strpos(r::text, $1) > 0)"
			if ok(pgx.CollectOneRow(ok(s.Pool.Query(ctx, query, text)), pgx.RowTo[bool])) {
				found = append(found, table)
			}
		}
		return found
	}
	before := mentioning(kept.WorkspaceID)
	require.Subset(t, mentioning(purged.WorkspaceID), []string{"items", "events", "answers", "replies", "sessions", "log_lines", "invitations", "Children"})

	ok(s.Owner.PatchWorkspace(ctx, api.WorkspacePatch{Archived: new(true)}))
	require.NoError(t, s.Owner.PurgeWorkspace(ctx))
	assert.Empty(t, mentioning(purged.WorkspaceID))
	assert.Subset(t, mentioning(kept.WorkspaceID), before)
	assert.Equal(t, http.StatusUnauthorized, status(s.Owner.Me(ctx)))
	first := ok(auth.FirstOwner(ctx, s.Pool, "unused@example.com", "unused"))
	assert.Equal(t, purged.PersonID, first.PersonID, "no stranger becomes the server's first owner")
}
