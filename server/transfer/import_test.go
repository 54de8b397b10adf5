package transfer_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/archive"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/server/transfer"
)

// unpacked gives the text of a workspace's export, less its last line.
func unpacked(t *testing.T, client *api.Client) string {
	t.Helper()
	var packed bytes.Buffer
	require.NoError(t, client.Export(t.Context(), func(r io.Reader) error {
		_, err := packed.ReadFrom(r)
		return err
	}))
	r, err := gzip.NewReader(&packed)
	require.NoError(t, err)
	text, err := io.ReadAll(r)
	require.NoError(t, err)
	return string(text[:bytes.LastIndex(text, []byte(`{"sha256"`))])
}

// resealed imports a text under a digest that fits it, as anybody can make one.
func resealed(t *testing.T, s *servertest.Server, text string, terms transfer.Terms) error {
	t.Helper()
	r, err := archive.NewReader(strings.NewReader(fmt.Sprintf("%s{\"sha256\":\"%x\"}\n", text, sha256.Sum256([]byte(text)))))
	if err == nil {
		_, err = transfer.Import(t.Context(), s.Pool, r, terms)
	}
	return err
}

func count(t *testing.T, s *servertest.Server, from string, args ...any) (n int) {
	t.Helper()
	require.NoError(t, s.Pool.QueryRow(t.Context(), "SELECT count(*) FROM "+from, args...).Scan(&n))
	return n
}

func TestAnEditedArchiveGainsNothing(t *testing.T) {
	t.Parallel()
	s, ctx := servertest.Start(t, servertest.Options{}), t.Context()
	shop, outsider := s.Person("shop@example.com", "shop", auth.RoleOwner), s.Person("outsider@example.com", "other", auth.RoleOwner)
	_, err := shop.File(ctx, api.NewItem{Title: "Ours", Start: api.StartLater})
	require.NoError(t, err)
	_, err = outsider.File(ctx, api.NewItem{Title: "Theirs", Start: api.StartLater})
	require.NoError(t, err)
	var shopID, otherID, ownerID, outsiderID string
	require.NoError(t, s.Pool.QueryRow(ctx, `SELECT a.workspace_id, b.workspace_id, a.person_id, b.person_id FROM members a, members b
		WHERE a.workspace_id = (SELECT id FROM workspaces WHERE slug = 'shop') AND b.workspace_id = (SELECT id FROM workspaces WHERE slug = 'other')`,
	).Scan(&shopID, &otherID, &ownerID, &outsiderID))
	text := unpacked(t, shop)
	assert.NotContains(t, text, "Theirs")
	assert.NotContains(t, text, "outsider@example.com")

	// It claims to be the other workspace, with that one's owner for a member, and brings a token and an identity.
	table := func(name, columns, row string) string {
		return fmt.Sprintf("{\"table\":%q,\"columns\":[\"%s\"]}\n%s\n\\.\n", name, strings.ReplaceAll(columns, " ", `","`), strings.ReplaceAll(row, " ", "\t"))
	}
	edited := strings.NewReplacer(shopID, otherID, `"members":[`, `"members":[{"id":"`+outsiderID+`","email":"outsider@example.com","role":"admin"},`).Replace(text) +
		table("people", "id email verified", outsiderID+" taken@example.com t") +
		table("members", "workspace_id person_id role", otherID+" "+outsiderID+" owner") +
		table("identities", "issuer subject person_id", "issuer subject "+outsiderID) +
		table("tokens", "id hash kind person_id workspace_id name shared", "forged 00 personal "+ownerID+" "+otherID+" forged f") +
		table("audit_entries", "workspace_id n person_id by_name action detail", otherID+" 9000000000000000000 x x x x") +
		table("public.people", "id email verified", "forged forged@example.com t")
	for slug, members := range map[string]bool{"alone": false, "together": true} {
		require.NoError(t, resealed(t, s, edited, transfer.Terms{Slug: slug, Owner: "shop@example.com", Members: members}))
		assert.Equal(t, 1, count(t, s, "items JOIN workspaces w ON w.id = workspace_id WHERE slug = $1", slug))
	}
	assert.Equal(t, 1, count(t, s, "items WHERE workspace_id = $1", otherID))
	assert.Equal(t, 1, count(t, s, "members WHERE person_id = $1", outsiderID), "an unverified email finds no account")
	for _, forged := range []string{"identities", "tokens WHERE id = 'forged'", "people WHERE email ~ 'taken|forged'", "audit_entries WHERE n > 1000"} {
		assert.Zero(t, count(t, s, forged), forged)
	}

	workspaces, people := count(t, s, "workspaces"), count(t, s, "people")
	for complaint, broken := range map[string]string{
		"event 1 can't be read": strings.Replace(text, `"title":"Ours"`, `"title":7`, 1),
		"at odds with itself":   strings.ReplaceAll(text, "1970-01-01", "1999-01-01"),
		"no task runs": text + table("sessions", "workspace_id item_id epoch started_at renewed_at state worker_id worker_name runtime token_hash cause project",
			shopID+" x 1 epoch epoch running x x x x x x"),
		"with its ledger":     regexp.MustCompile(`(?s)\{"table":"heads".*?\\\.\n`).ReplaceAllString(text, ""),
		"does not exist":      text + table("agents", `name);DROP`, "x"),
		"schema version 9999": regexp.MustCompile(`"schema":\d+`).ReplaceAllString(text, `"schema":9999`),
		"format 2":            strings.Replace(text, `"intray":1`, `"intray":2`, 1),
	} {
		assert.ErrorContains(t, resealed(t, s, broken, transfer.Terms{Slug: "broken", Owner: "new@example.com"}), complaint)
	}
	assert.ErrorIs(t, resealed(t, s, text, transfer.Terms{Slug: "other", Owner: "new@example.com"}), transfer.ErrTaken)
	assert.Equal(t, []int{workspaces, people, 0}, []int{count(t, s, "workspaces"), count(t, s, "people"), count(t, s, "pg_namespace WHERE nspname ~ 'staged'")})
}

func TestMembersWhoAreLeftOutHaveLeft(t *testing.T) {
	t.Parallel()
	s, ctx := servertest.Start(t, servertest.Options{}), t.Context()
	owner, member := s.Person("shop@example.com", "shop", auth.RoleOwner), s.Person("member@example.com", "shop", auth.RoleMember)
	filed, err := member.File(ctx, api.NewItem{Title: "The member's"})
	require.NoError(t, err)
	require.NoError(t, resealed(t, s, unpacked(t, owner), transfer.Terms{Slug: "copy", Owner: "shop@example.com"}))
	require.NoError(t, s.Inbox.Sweep(ctx, false))

	copied := s.Person("shop@example.com", "copy", auth.RoleViewer)
	members, err := copied.Members(ctx)
	require.NoError(t, err)
	require.Len(t, members.Members, 1)
	assert.Equal(t, "owner", members.Members[0].Role)
	task, err := copied.Get(ctx, filed.ID)
	require.NoError(t, err)
	assert.Equal(t, api.LaneInbox, task.Lane)
	assert.Empty(t, task.Owner)
}
