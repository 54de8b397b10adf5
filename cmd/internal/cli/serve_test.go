package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheSecretKeyIsHiddenFromTheLocalWorkersAgents(t *testing.T) {
	t.Parallel()
	var serve serveCommand
	assert.NotContains(t, serve.workerConfig("/data", nil).Hide, "")
	serve.Secrets.SecretKeyFile = "/keys/intray"
	assert.Subset(t, serve.workerConfig("/data", nil).Hide, []string{"/data", "/keys/intray"})
}
