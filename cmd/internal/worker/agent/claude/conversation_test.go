package claude

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// The names are those of SDKAssistantMessageError in the Claude Agent SDK.
func TestWhatIsWrongWithAnAccountCountsAsARefusedLogin(t *testing.T) {
	t.Parallel()
	for name, refused := range map[string]bool{
		"authentication_failed": true, "billing_error": true, "oauth_org_not_allowed": true, "account_on_hold": true, "verification_required": true,
		"invalid_request": false, "model_not_found": false,
	} {
		talk := &conversation{meter: newMeter(agent.Job{}, nil)}
		talk.hearMessage(event{Error: name})
		assert.Equal(t, refused, talk.failure.Reason == agent.SignedOut, name)
	}
}
