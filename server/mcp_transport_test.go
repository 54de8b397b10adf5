package server_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheToolsEndpointSaysThatItHasNoStreamAndNoSession(t *testing.T) {
	t.Parallel()
	agent := start(t).Agent()
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		request, err := http.NewRequestWithContext(t.Context(), method, agent.Endpoint("mcp"), nil)
		require.NoError(t, err)
		request.Header.Set("Accept", "text/event-stream")
		response, err := bearer{agent}.RoundTrip(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusMethodNotAllowed, response.StatusCode, method)
		assert.Contains(t, response.Header.Get("Allow"), http.MethodPost, method)
	}
}

// A tool that says nothing counts as destructive and as reaching the outside world.
func TestToolsSayWhatTheyCanDo(t *testing.T) {
	t.Parallel()
	var destructive []string
	for tool, err := range connect(t, start(t).Agent()).Tools(t.Context(), nil) {
		require.NoError(t, err)
		hints := tool.Annotations
		require.NotNil(t, hints, tool.Name)
		assert.Equal(t, new(false), hints.OpenWorldHint, tool.Name)
		if !hints.ReadOnlyHint && (hints.DestructiveHint == nil || *hints.DestructiveHint) {
			destructive = append(destructive, tool.Name)
		}
	}
	assert.Equal(t, []string{"update_item"}, destructive)
}
