package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

const (
	admins  = "owner admin"
	members = admins + " member"
	people  = members + " viewer"
	readers = people + " agent session"
)

// calls says who may make each call. Everybody else gets 403.
var calls = []struct{ route, body, allowed string }{
	{"GET /items", "", readers},
	{"GET /counts", "", readers},
	{"GET /items/{id}", "", readers},
	{"GET /items/{id}/answers", "", readers},
	{"GET /items/{id}/events", "", readers},
	{"GET /items/{id}/sessions", "", readers},
	{"GET /sessions/{id}/log", "", readers},
	{"GET /projects", "", readers},
	{"GET /workers", "", readers},
	{"GET /stream", "", readers},
	{"POST /items", `{"title":"t","start":"later"}`, members + " agent session"},
	{"PATCH /items/{id}", `{"note":"n"}`, members + " session"},
	{"POST /items/{id}/answers", `{"text":"t"}`, members},
	{"POST /items/{id}/undo", "", members},
	{"POST /projects", `{"slug":"bare"}`, members},
	{"POST /projects", `{"slug":"cloned","repo":"https://example.com/a.git"}`, admins},
	{"POST /projects", `{"slug":"told","instructions":"i"}`, admins},
	{"PATCH /projects/{id}", `{"base":"main"}`, admins},
	{"POST /tokens", `{"kind":"personal"}`, people},
	{"POST /tokens", `{"kind":"agent"}`, members},
	{"POST /tokens", `{"kind":"worker"}`, members},
	{"POST /tokens", `{"kind":"worker","shared":true}`, admins},
	{"DELETE /tokens/{id}", "", admins},
	{"POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "agent session"},
	{"POST /sessions/claim", `{"runtimes":[]}`, "worker other-worker"},
	{"POST /sessions/{id}/heartbeat", `{}`, "worker"},
	{"POST /sessions/{id}/log", `{"lines":["l"]}`, "worker"},
	{"POST /sessions/{id}/finish", `{"outcome":"done"}`, "worker"},
}

// tenant is a workspace with a credential of each kind and one of each thing.
type tenant struct {
	credentials   map[string]*api.Client
	task, session string
}

func newTenant(w world, slug string) tenant {
	c := map[string]*api.Client{}
	for _, role := range strings.Fields(people) {
		c[role] = w.Person(role+"@example.com", slug, auth.Role(role))
	}
	c["agent"] = w.Token(c["owner"], api.NewToken{Kind: "agent"})
	c["worker"] = w.Token(c["owner"], api.NewToken{Kind: "worker"})
	c["other-worker"] = w.Token(c["owner"], api.NewToken{Kind: "worker"})
	_, err := c["owner"].CreateProject(w.t.Context(), api.Project{Slug: slug})
	require.NoError(w.t, err)
	task := w.file(c["owner"], api.NewItem{Title: "Secret of " + slug})
	claim, session := w.claim(c["worker"])
	session.Workspace, c["session"] = slug, session
	return tenant{c, task.ID, claim.ID}
}

// path fills a route in with this tenant's things.
func (n tenant) path(w world, route string) string {
	owner := n.credentials["owner"]
	id := map[string]string{"items": n.task, "sessions": n.session, "projects": owner.Workspace}[strings.Split(route, "/")[1]]
	if strings.HasPrefix(route, "/tokens/") {
		token, err := owner.CreateToken(w.t.Context(), api.NewToken{Kind: "agent"})
		require.NoError(w.t, err)
		id = token.ID
	}
	return strings.Replace(route, "{id}", id, 1)
}

func TestEveryCallAgainstEveryCredentialAtHomeAndAbroad(t *testing.T) {
	t.Parallel()
	w := start(t)
	home, abroad := newTenant(w, "home"), newTenant(w, "abroad")
	untested := map[string]bool{}
	for path, methods := range openAPI(t, w) {
		for method := range methods {
			if route, scoped := strings.CutPrefix(path, "/w/{workspace}"); scoped {
				untested[strings.ToUpper(method)+" "+route] = true
			}
		}
	}
	for _, call := range calls {
		delete(untested, call.route)
		method, route, _ := strings.Cut(call.route, " ")
		send := func(c *api.Client, things tenant) response {
			return w.raw(c, method, things.path(w, route), call.body, "Accept", "application/json, text/event-stream")
		}
		assert.Equal(t, http.StatusUnauthorized, send(w.Client("intray_personal_madeup"), home).status, call.route)
		// The worker goes last, since its finish ends the session.
		for _, name := range strings.Fields(readers + " other-worker worker") {
			c, about := home.credentials[name], name+": "+call.route+" "+call.body
			trespasser := *c
			trespasser.Workspace = "abroad"
			assert.Equal(t, http.StatusNotFound, send(&trespasser, abroad).status, about)

			allowed := slices.Contains(strings.Fields(call.allowed), name)
			if allowed && strings.Contains(route, "{id}") {
				assert.Equal(t, http.StatusNotFound, send(c, abroad).status, about)
			}
			got := send(c, home)
			assert.NotContains(t, got.body, "abroad", about)
			if allowed {
				assert.Contains(t, []int{200, 201, 204, 409}, got.status, about)
			} else {
				assert.Equal(t, http.StatusForbidden, got.status, about)
			}
		}
	}
	assert.Empty(t, untested, "each call needs a row in calls")
}

func TestAgentsWriteOnlyTheirOwnItemsAndNeverOverAPerson(t *testing.T) {
	t.Parallel()
	w := start(t)
	task := w.file(w.Owner, api.NewItem{Title: "A person's title", Body: "A person's body"})
	_, session := w.claim(w.Worker())
	patched := w.patch(session, task.ID, api.Patch{Title: new("Mine"), Body: new("Mine"), Note: new("Halfway."), Priority: new(api.PriorityUrgent)})
	var fields []string
	for _, refusal := range patched.Refused {
		fields = append(fields, refusal.Field)
	}
	assert.Equal(t, []string{"title", "body", "priority"}, fields)
	assert.Equal(t, []string{"A person's title", "A person's body", "Halfway."}, []string{patched.Item.Title, patched.Item.Body, patched.Item.Note})

	theirs := w.file(w.Agent(), question("Whose?"))
	for _, intruder := range []*api.Client{session, w.Agent()} {
		_, err := intruder.Patch(t.Context(), theirs.ID, api.Patch{Note: new("Mine")})
		refused(t, err, http.StatusForbidden, "only")
	}
	_, err := session.File(t.Context(), api.NewItem{Title: "Elsewhere", Parent: theirs.ID})
	refused(t, err, http.StatusForbidden, "own task")
}

func TestATokenNeverOutranksItsMakerAndDiesWithTheMembership(t *testing.T) {
	t.Parallel()
	w := start(t)
	admin := w.Person("admin@example.com", servertest.Workspace, auth.RoleAdmin)
	agent, shared := w.Token(admin, api.NewToken{Kind: "agent"}), w.Token(admin, api.NewToken{Kind: "worker", Shared: true})
	w.nothingQueuedFor(shared)
	w.file(agent, question("Still allowed?"))
	change := func(sql string) {
		_, err := w.Pool.Exec(t.Context(), sql+" WHERE role <> 'owner'")
		require.NoError(t, err)
		require.NoError(t, w.Guard.Recheck(t.Context()))
	}

	change("UPDATE members SET role = 'member'")
	w.task("The owner's")
	w.nothingQueuedFor(shared)
	change("UPDATE members SET role = 'viewer'")
	_, err := agent.File(t.Context(), question("And now?"))
	refused(t, err, http.StatusForbidden, "viewer")
	change("DELETE FROM members")
	_, err = agent.List(t.Context(), api.ListQuery{})
	refused(t, err, http.StatusUnauthorized, "ended")
}

func TestMineIsMyItemsAndTheUnowned(t *testing.T) {
	t.Parallel()
	w := start(t)
	teammate := w.teammate()
	w.task("The owner's")
	theirs, unowned := w.file(teammate, api.NewItem{Title: "The teammate's"}), w.file(w.Agent(), question("Anybody's?"))
	page, err := teammate.List(t.Context(), api.ListQuery{Scope: api.ScopeMine})
	require.NoError(t, err)
	require.Len(t, page.Items, 2)
	assert.Equal(t, []string{unowned.ID, theirs.ID}, []string{page.Items[0].ID, page.Items[1].ID})

	w.patch(teammate, unowned.ID, api.Patch{Owner: &theirs.Owner})
	counts, err := w.Owner.Counts(t.Context(), api.CountQuery{Scope: api.ScopeMine})
	require.NoError(t, err)
	assert.Equal(t, api.Counts{Working: 1}, counts)
}

func TestAWriteFromAnotherSitesPageIsRefused(t *testing.T) {
	t.Parallel()
	w := start(t)
	assert.Equal(t, http.StatusForbidden, w.raw(w.Owner, "POST", "/items", `{"title":"t"}`, "Sec-Fetch-Site", "same-site").status)
	assert.Equal(t, http.StatusForbidden, w.raw(w.Owner, "POST", "/items", `{"title":"t"}`, "Origin", "https://example.com").status)
	assert.Equal(t, http.StatusCreated, w.raw(w.Owner, "POST", "/items", `{"title":"t"}`, "Origin", w.URL).status)
}
