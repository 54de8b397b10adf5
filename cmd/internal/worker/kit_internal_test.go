package worker

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
)

func TestWorkerDistrustsAKit(t *testing.T) {
	t.Parallel()
	for _, kit := range []api.Kit{
		{Skills: []api.SkillRef{{Name: "../paint"}}},
		{Connectors: []api.Connector{{Name: "intray", URL: "https://example.com"}}},
		{Connectors: []api.Connector{{Name: "store"}}},
		{Connectors: []api.Connector{{Name: "store", Command: []string{"store"}, Env: map[string]string{"A=1 B": "2"}}}},
		{Connectors: []api.Connector{{Name: "store", Command: []string{"store"}, Env: map[string]string{"NODE_OPTIONS": "${KEY}"}}}},
		{Secrets: map[string]string{"LD_PRELOAD": "/a/library"}},
	} {
		assert.Error(t, checkKit(&kit), kit)
	}

	plain := api.Connector{Name: "store", Command: []string{"store", "--open"}}
	steered := api.Connector{Name: "store", Command: plain.Command, Env: map[string]string{"NODE_OPTIONS": "--require=x"}}
	agrees := func(connector api.Connector, consents ...string) bool {
		_, found := Config{AllowCommands: []string{"store --open"}}.unagreed(&api.Kit{Connectors: []api.Connector{connector}, Consents: consents})
		return !found
	}
	assert.True(t, agrees(plain))
	assert.False(t, agrees(steered, plain.Consent().Digest))
	assert.True(t, agrees(steered, steered.Consent().Digest))
	assert.True(t, agrees(api.Connector{URL: "https://example.com"}))
	assert.False(t, agrees(api.Connector{URL: "https://example.com", Private: true}))
}
