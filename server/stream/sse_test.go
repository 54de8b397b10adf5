package stream

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestNoGoroutineOutlivesItsStreamWhicheverSideEndsIt(t *testing.T) {
	defer goleak.VerifyNone(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serveEvents(r.Context(), w, r, func(ctx context.Context, out *sender) {
			out.ping()
			for r.URL.Path == "/endless" && ctx.Err() == nil {
				out.ping()
			}
		})
	}))
	defer server.Close()
	for range 100 {
		for _, path := range []string{"/endless", "/short"} {
			reply, err := server.Client().Get(server.URL + path)
			require.NoError(t, err)
			first := make([]byte, len(": ping\n\n"))
			_, err = io.ReadFull(reply.Body, first)
			require.NoError(t, err)
			require.Equal(t, ": ping\n\n", string(first))
			require.NoError(t, reply.Body.Close())
		}
	}
}
