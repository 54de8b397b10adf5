package accesstest

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

// credential is one way of calling. A role comes as a personal token and as a browser.
type credential struct {
	name          string
	token, cookie string
}

var credentialNames = strings.Fields("stranger viewer member admin owner agent session other-worker worker")

// tenant is a workspace with a credential of each kind and a running task. Its
// slug is in all that it holds, so a reply that lacks the slug has leaked nothing.
type tenant struct {
	*servertest.Server
	t           *testing.T
	slug        string
	clients     map[string]*api.Client
	credentials []credential
	claim       *api.Claim
}

func newTenant(t *testing.T, s *servertest.Server) *tenant {
	n := &tenant{Server: s, t: t, slug: "w" + db.NewID(), clients: map[string]*api.Client{}, credentials: []credential{{name: "stranger"}}}
	for _, role := range credentialNames[1:5] {
		n.clients[role] = s.Person(role+"@"+n.slug+".example.com", n.slug, auth.Role(role))
		person := auth.Member{PersonID: must(n.clients[role].Me(t.Context())).Person}
		browser := must(auth.Issue(t.Context(), s.Pool, auth.Grant{Member: person, Kind: auth.KindBrowser}))
		n.credentials = append(n.credentials, credential{name: role, cookie: browser.Secret})
	}
	owner := n.clients["owner"]
	for name, kind := range map[string]string{"agent": "agent", "worker": "worker", "other-worker": "worker"} {
		n.clients[name] = s.Token(owner, api.NewToken{Kind: kind, Name: name + " of " + n.slug})
	}
	must(owner.CreateProject(t.Context(), api.Project{Slug: n.slug}))
	must(owner.CreateAgent(t.Context(), api.Agent{Name: "resident"}))
	must(owner.File(t.Context(), api.NewItem{Title: "Secret of " + n.slug, Body: n.slug, Project: n.slug}))
	n.claim = must(n.clients["worker"].Claim(t.Context(), api.ClaimRequest{}))
	n.clients["session"] = s.Client(n.claim.Token)
	for _, name := range credentialNames[1:] {
		n.credentials = append(n.credentials, credential{name: name, token: n.clients[name].Token})
	}
	status, _ := n.send(credential{token: n.clients["worker"].Token}, http.MethodPut, n.fill("/api/v1/w/{workspace}/sessions/{session}/checkpoint?commit={commit}"), n.slug)
	require.Less(t, status, 300)
	return n
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

// fill puts the tenant's things in a path or a body.
func (n *tenant) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string { return things[strings.Trim(name, "{}")](n) })
}

// things gives each placeholder's value. What a call may use up is made anew, and is the owner's.
var things = map[string]func(*tenant) string{
	"workspace": func(n *tenant) string { return n.slug },
	"project":   func(n *tenant) string { return n.slug },
	"task":      func(n *tenant) string { return n.claim.Item.ID },
	"session":   func(n *tenant) string { return n.claim.ID },
	"fresh":     func(*tenant) string { return db.NewID() },
	"commit":    func(*tenant) string { return strings.Repeat("a", 40) },
	"hash":      func(*tenant) string { return api.LoginKey(auth.Hash(db.NewID())).String() },
	"worker":    func(n *tenant) string { return must(n.clients["owner"].Workers(n.t.Context()))[0].ID },
	"token": func(n *tenant) string {
		return must(n.clients["owner"].CreateToken(n.t.Context(), api.NewToken{Kind: "agent"})).ID
	},
	"agent": func(n *tenant) string {
		return must(n.clients["owner"].CreateAgent(n.t.Context(), api.Agent{Name: db.NewID()})).Name
	},
	"member": func(n *tenant) string {
		return must(auth.Enrol(n.t.Context(), n.Pool, db.NewID()+"@example.com", n.slug, auth.RoleMember)).PersonID
	},
	"invitation": func(n *tenant) string {
		return must(n.clients["owner"].Invite(n.t.Context(), api.NewInvitation{Email: db.NewID() + "@example.com"})).ID
	},
	"file": func(n *tenant) string {
		return must(n.clients["owner"].Upload(n.t.Context(), n.claim.Item.ID, db.NewID()+".html", strings.NewReader(n.slug), int64(len(n.slug)))).ID
	},
	"standing": func(n *tenant) string {
		ctx, owner := n.t.Context(), n.clients["owner"]
		request := api.PermissionRequest{Permission: api.Permission{Tool: "Bash", Action: "make-" + db.NewID(), Command: true}}
		must(n.clients["worker"].Permit(ctx, n.claim.ID, request))
		ask := must(owner.Get(ctx, must(owner.Get(ctx, n.claim.Item.ID)).Asks[0]))
		answer := must(owner.Answer(ctx, ask.ID, api.NewAnswer{Offer: ask.Offer.ID, Option: 3}))
		must(n.clients["worker"].Permit(ctx, n.claim.ID, request))
		return answer.ID
	},
}
