package main

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
)

// signIn presses the button on a sign-in link's page, and reports whether that gave a session.
func signIn(t *testing.T, link string) bool {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, link, http.NoBody)
	require.NoError(t, err)
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	return slices.ContainsFunc(response.Cookies(), func(c *http.Cookie) bool { return c.Name == auth.CookieName && c.Value != "" })
}
