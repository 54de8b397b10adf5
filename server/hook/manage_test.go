package hook_test

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/auth/vault"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
)

func status[T any](_ T, err error) int { return api.StatusOf(err) }

func TestOnlyAnAdminsHookStartsWork(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	member := s.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	admin := s.Person("admin@example.com", servertest.Workspace, auth.RoleAdmin)
	adminID := must(admin.Me(ctx)).Person
	must(member.CreateAgent(ctx, api.Agent{Name: "triage"}))

	start := api.HookPatch{Start: new(true)}
	assert.Equal(t, http.StatusForbidden, status(member.CreateHook(ctx, api.NewHook{Name: "Mine", HookRules: api.HookRules{Start: true}})))
	mine := api.NewHook{Name: "Mine", HookRules: api.HookRules{Agent: "triage"}}
	h := must(member.Once("first").CreateHook(ctx, mine))
	assert.Equal(t, api.LaneInbox, s.item(s.bearer(h, "Proposed").Item).Lane)
	assert.Equal(t, http.StatusForbidden, status(member.PatchHook(ctx, h.ID, start)))

	assert.Equal(t, adminID, must(admin.PatchHook(ctx, h.ID, start)).Sponsor)
	delivered := s.bearer(s.elsewhere(h), "Started")
	started := s.item(delivered.Item)
	assert.Equal(t, api.LaneWorking, started.Lane)
	assert.Equal(t, "triage", started.Agent)
	assert.Equal(t, adminID, started.Sponsor)
	assert.Equal(t, http.StatusForbidden, status(member.PatchHook(ctx, h.ID, api.HookPatch{Body: new("Other words")})))
	assert.Equal(t, http.StatusForbidden, status(member.RotateHook(ctx, h.ID, api.HookSecret{})))
	assert.Equal(t, http.StatusForbidden, status(member.Once("first").CreateHook(ctx, mine)))
	assert.Equal(t, http.StatusForbidden, status(member.ReplayDelivery(ctx, h.ID, delivered.ID)))

	must(s.Owner.SetRole(ctx, adminID, "member"))
	must(s.Owner.SetRole(ctx, adminID, "admin"))
	assert.Equal(t, api.LaneInbox, s.item(s.bearer(s.elsewhere(h), "Proposed again").Item).Lane)

	must(s.Owner.CreateWorkflow(ctx, "release", "steps:\n  build: {agent: triage}\n"))
	must(admin.PatchHook(ctx, h.ID, api.HookPatch{Start: new(true), Agent: new(""), Workflow: new("release")}))
	run := s.bearer(h, `{"title": "Ship", "body": "Version 2", "key": "v2"}`)
	assert.Len(t, must(s.Owner.Steps(ctx, run.Item)), 1)
	assert.Equal(t, api.DeliveryUnchanged, s.bearer(h, `{"title": "Ship", "body": "Version 2", "key": "v2"}`).Outcome)
	require.NoError(t, s.Owner.RemoveMember(ctx, adminID))
	assert.Equal(t, api.LaneInbox, s.item(s.bearer(h, "Proposed once more").Item).Lane)

	must(member.PatchHook(ctx, h.ID, api.HookPatch{Agent: new("triage")}))
	require.NoError(t, member.RemoveAgent(ctx, "triage"))
	assert.Equal(t, http.StatusNotFound, s.bearer(h, "Gone with its agent").status)
}

func TestAHookStartsNothingOnceItsMakerHasLeft(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	maker := s.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	h := must(maker.CreateHook(ctx, api.NewHook{Name: "Mine"}))
	must(s.Owner.PatchHook(ctx, h.ID, api.HookPatch{Start: new(true)}))
	assert.Equal(t, api.LaneWorking, s.item(s.bearer(h, "Started").Item).Lane)

	require.NoError(t, s.Owner.RemoveMember(ctx, h.Creator))
	assert.Equal(t, api.LaneInbox, s.item(s.bearer(h, "They still know the secret").Item).Lane)
	must(s.Owner.PatchHook(ctx, h.ID, api.HookPatch{Start: new(true)}))
	assert.Equal(t, api.LaneWorking, s.item(s.bearer(h, "Started again").Item).Lane)
}

func TestRotatingRefusesADeliveryThatIsStillArriving(t *testing.T) {
	s := newScene(t)
	h := s.hook("generic", api.HookRules{})
	body, sender := io.Pipe()
	// The server asks for the body once it has read the hook.
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got1xxResponse: func(int, textproto.MIMEHeader) error {
		go func() {
			_, err := s.Owner.RotateHook(t.Context(), h.ID, api.HookSecret{})
			_, _ = io.WriteString(sender, "Late")
			sender.CloseWithError(err)
		}()
		return nil
	}})
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, h.URL, body))
	request.Header = http.Header{"Authorization": {"Bearer " + h.Secret}, "Expect": {"100-continue"}}
	assert.Equal(t, http.StatusUnauthorized, s.send(request).status)
	assert.Empty(t, s.rows())
}

func TestASecretIsShownOnceAndKeptSealed(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	first := must(s.Owner.Once("k").CreateHook(ctx, api.NewHook{Name: "CI"}))
	h := must(s.other.Client(s.Owner.Token).Once("k").CreateHook(ctx, api.NewHook{Name: "CI"}))
	assert.Equal(t, first.ID, h.ID)
	assert.Equal(t, http.StatusUnauthorized, s.bearer(first, "Old").status)
	assert.Equal(t, http.StatusOK, s.bearer(h, "New").status)

	const given = "issued by the sender"
	rotated := must(s.Owner.Once("r").RotateHook(ctx, h.ID, api.HookSecret{Secret: " " + given + "\n"}))
	assert.Equal(t, given, rotated.Secret)
	assert.Equal(t, http.StatusUnauthorized, s.bearer(h, "Old").status)
	assert.Equal(t, http.StatusOK, s.bearer(rotated, "New").status)
	assert.Empty(t, must(s.Owner.Hook(ctx, h.ID)).Secret)
	for _, secret := range []string{first.Secret, h.Secret, given} {
		var found bool
		require.NoError(t, s.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM (SELECT secret FROM hooks UNION SELECT reply FROM replies) kept (bytes)
			WHERE position($1::bytea IN bytes) > 0)`, []byte(secret)).Scan(&found))
		assert.False(t, found)
	}

	stray := servertest.Start(t, servertest.Options{Pool: s.Pool, Webhooks: server.WebhooksConfig{Vault: must(vault.WithKey(strings.Repeat("x", 32)))}})
	_, err := stray.Owner.CreateHook(ctx, api.NewHook{Name: "Stray"})
	assert.ErrorContains(t, err, "INTRAY_SECRET_KEY")
	rotated.URL = stray.URL + "/hooks/" + h.ID
	refused := s.bearer(rotated, "New")
	assert.Equal(t, http.StatusServiceUnavailable, refused.status)
	assert.Contains(t, refused.Detail, "lacks the key")
	assert.Len(t, must(s.Owner.Hooks(ctx)), 1)
}

func TestRulesArePreviewedAndReplayedOnALoggedDelivery(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	h := s.hook("github", api.HookRules{})
	assert.Equal(t, http.StatusConflict, status(s.Owner.PreviewHook(ctx, h.ID, api.HookPreview{})))
	const release = `{"action": "published", "release": {"tag_name": "v2"}}`
	ignored := s.github(h, "release", "d1", release)
	require.Equal(t, api.DeliveryIgnored, ignored.Outcome)

	rules := api.HookPatch{Events: &[]string{" Release.* "}, Title: new("Announce {{release.tag_name}}")}
	assert.Equal(t, api.Draft{Event: "release.published", Effect: api.EffectFile, Title: "Announce v2", Body: "```\n" + release + "\n```"},
		must(s.Owner.PreviewHook(ctx, h.ID, api.HookPreview{HookPatch: rules})))
	assert.Equal(t, api.DeliveryIgnored, must(s.Owner.ReplayDelivery(ctx, h.ID, ignored.ID)).Outcome)
	must(s.Owner.PatchHook(ctx, h.ID, rules))
	replayed := must(s.Owner.ReplayDelivery(ctx, h.ID, ignored.ID))
	assert.True(t, replayed.Replay)
	assert.Equal(t, "Announce v2", s.item(replayed.Item).Title)

	for _, bad := range []api.HookPatch{
		{Name: new("\x00")},
		{Title: new("{{range .}}")},
		{Events: &[]string{"*.opened"}},
		{Agent: new("no\x00body")},
		{Project: new("none")},
		{Workflow: new("none"), Start: new(true)},
	} {
		assert.Equal(t, http.StatusUnprocessableEntity, status(s.Owner.PatchHook(ctx, h.ID, bad)))
	}
	for _, bad := range []api.NewHook{{Name: "n", Source: "jira"}, {Name: "n", Secret: "short"}} {
		assert.Equal(t, http.StatusUnprocessableEntity, status(s.Owner.CreateHook(ctx, bad)))
	}
}

func TestArchivingLosesNoDelivery(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	must(s.Owner.CreateProject(ctx, api.Project{Slug: "shop"}))
	h := s.hook("generic", api.HookRules{Project: "shop", Start: true})
	must(s.Owner.PatchProject(ctx, "shop", api.ProjectPatch{Archived: new(true)}))
	got := s.bearer(h, "Still wanted")
	assert.Contains(t, got.Detail, "archived")
	assert.Equal(t, api.LaneInbox, s.item(got.Item).Lane)

	must(s.Owner.PatchWorkspace(ctx, api.WorkspacePatch{Archived: new(true)}))
	assert.Equal(t, http.StatusLocked, s.bearer(h, "Later").status)
	require.NoError(t, s.Owner.PurgeWorkspace(ctx))
	assert.Equal(t, http.StatusNotFound, s.bearer(h, "Never").status)
}

func TestRedactionReachesTheLog(t *testing.T) {
	s := newScene(t)
	h := s.hook("github", api.HookRules{})
	s.github(h, "issues", "d1", issue("opened", 1, `The key is "hunter-22".`))
	s.github(h, "commit_comment", "d2", `The key is "hunter-22".`)
	kept := s.github(h, "ping", "d3", "{}")
	must(s.Owner.Redact(t.Context(), api.Redaction{Text: `"hunter-22"`}))
	log := must(s.Owner.HookDeliveries(t.Context(), h.ID))
	require.Len(t, log, 1)
	assert.Equal(t, kept.ID, log[0].ID)
}
