// Package gateway stands between one session's agent and the servers that it
// calls, on loopback. Whatever the runtime, it shows the agent only a connector's
// listed tools, keeps a connector's secrets from it, and masks the agent's own in
// what it sends to Intray.
package gateway

import (
	"bytes"
	"context"
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/intray/intray/cmd/internal/worker/secret"
	"github.com/intray/intray/server/api"
)

// Config is what a gateway needs of its session.
type Config struct {
	Server   *api.Client // holds the session's token, which is also the gateway's
	Mask     *secret.Mask
	ReadOnly bool // only tools that say that they just read are offered
	Log      func(text string)

	// These are for the connectors that are commands.
	Env       []string
	Dir       string // where they run, which the agent must not be able to write
	Processes string // where their trees are recorded
}

// Gateway is a running one.
type Gateway struct {
	Config

	url     string
	routes  *http.ServeMux
	http    *http.Server
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// Open starts a gateway, which the caller must close.
func Open(ctx context.Context, config Config) (*Gateway, error) {
	intray, err := url.Parse(config.Server.URL)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback for the agent's tools: %w", err)
	}
	g := &Gateway{Config: config, url: "http://" + listener.Addr().String(), routes: http.NewServeMux()}
	g.ctx, g.cancel = context.WithCancel(ctx)
	g.routes.Handle("/api/", g.masking(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(intray) }, Transport: config.Server.HTTP.Transport,
		ErrorLog: log.New(io.Discard, "", 0), // the agent is told
	}))
	g.http = &http.Server{Handler: http.HandlerFunc(g.admit), ReadHeaderTimeout: time.Minute}
	g.running.Go(func() { _ = g.http.Serve(listener) }) // until Close
	return g, nil
}

// Close returns when every connector's processes have ended.
func (g *Gateway) Close() {
	g.cancel()
	_ = g.http.Close() // nobody is left to answer
	g.running.Wait()
}

// Intray gives the client by which the agent is to reach the server.
func (g *Gateway) Intray() *api.Client {
	if g.Mask == nil {
		return g.Server
	}
	return &api.Client{URL: g.url, Workspace: g.Server.Workspace, Token: g.Server.Token}
}

func (g *Gateway) admit(w http.ResponseWriter, r *http.Request) {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+g.Server.Token)) != 1 {
		http.Error(w, "This address takes only its session's token.", http.StatusUnauthorized)
		return
	}
	g.routes.ServeHTTP(w, r)
}

func (g *Gateway) masking(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, api.MaxFile))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		body = g.Mask.Data(body)
		query := r.URL.Query()
		for _, values := range query {
			for i, value := range values {
				values[i] = g.Mask.Text(value)
			}
		}
		r = r.Clone(r.Context())
		r.Body, r.ContentLength, r.TransferEncoding, r.URL.RawQuery = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil, query.Encode()
		next.ServeHTTP(w, r)
	}
}
