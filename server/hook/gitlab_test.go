package hook_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
)

func TestGitLabsOwnWays(t *testing.T) {
	s := newScene(t)
	h := s.hook("gitlab", api.HookRules{})
	// Events that come of one request share the UUID.
	send := func(body string) reply {
		return s.post(h, strings.NewReader(body), "X-Gitlab-Token", h.Secret, "X-Gitlab-Event-UUID", "shared")
	}
	opened := func(number int) string {
		return fmt.Sprintf(`{"object_kind": "issue", "object_attributes": {"action": "open", "iid": %d, "title": "Slow"}}`, number)
	}
	assert.Equal(t, api.DeliveryFiled, send(opened(1)).Outcome)
	assert.Equal(t, api.DeliveryFiled, send(opened(2)).Outcome)

	const pipeline = `{"object_kind": "pipeline", "project": {"id": 1}, "object_attributes": {"ref": "main", "status": %q}%s}`
	assert.Equal(t, api.DeliveryFiled, send(fmt.Sprintf(pipeline, "failed", "")).Outcome)
	assert.Equal(t, api.DeliveryIgnored, send(fmt.Sprintf(pipeline, "success", `, "source_pipeline": {"project": {"id": 1}}`)).Outcome,
		"a child's pass says nothing of its parent")
	assert.Equal(t, api.DeliveryWithdrawn, send(fmt.Sprintf(pipeline, "success", "")).Outcome)

	must(s.Pool.Exec(t.Context(), "UPDATE hooks SET taken = 1000"))
	over := send(opened(3))
	assert.Equal(t, api.DeliveryLimited, over.Outcome)
	assert.Equal(t, http.StatusOK, over.status, "four refusals would switch the hook off")
}
