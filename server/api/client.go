package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"
)

// KeyHeader carries the key under which a write lands once, however often it is sent.
const KeyHeader = "Idempotency-Key"

// callTimeout bounds a call, beyond any time that it asks the server to wait.
const callTimeout = 30 * time.Second

// Client calls one workspace of a server. A refusal is returned as a *Problem;
// any other error means that the outcome is unknown.
type Client struct {
	URL       string
	Workspace string
	Token     string
	HTTP      *http.Client // nil means http.DefaultClient

	idempotencyKey string
}

// Once returns a client whose writes carry key, so that one can be repeated
// after an unknown outcome and still happen once.
func (c *Client) Once(key string) *Client {
	keyed := *c
	keyed.idempotencyKey = key
	return &keyed
}

// Endpoint gives the URL of a path in the workspace, such as Endpoint("mcp").
func (c *Client) Endpoint(segments ...string) string {
	endpoint := c.root() + "/w/" + url.PathEscape(c.Workspace)
	for _, segment := range segments {
		endpoint += "/" + url.PathEscape(segment)
	}
	return endpoint
}

func (c *Client) root() string { return strings.TrimRight(c.URL, "/") + "/api/v1" }

func (c *Client) httpClient() *http.Client {
	if c.HTTP == nil {
		return http.DefaultClient
	}
	return c.HTTP
}

// request is one call. Its wait is the seconds that the server may hold it.
type request struct {
	method, url string
	query       url.Values
	body        any
	wait        int
}

// params makes a query of the values that are not zero.
func params(values map[string]any) url.Values {
	query := url.Values{}
	for name, value := range values {
		if !reflect.ValueOf(value).IsZero() {
			query.Set(name, fmt.Sprint(value))
		}
	}
	return query
}

// call sends req and decodes the reply. A 204 leaves the reply at its zero value.
func call[Reply any](ctx context.Context, c *Client, req request) (Reply, error) {
	var reply Reply
	ctx, cancel := context.WithTimeout(ctx, callTimeout+time.Duration(req.wait)*time.Second)
	defer cancel()

	outgoing, err := c.build(ctx, req)
	if err != nil {
		return reply, err
	}
	response, err := c.send(outgoing)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()

	if response.StatusCode == http.StatusNoContent {
		return reply, nil
	}
	data, err := io.ReadAll(response.Body)
	if err == nil {
		err = json.Unmarshal(data, &reply)
	}
	if err != nil {
		return reply, fmt.Errorf("read the server's reply: %w", err)
	}
	return reply, nil
}

// do is a call that has no reply.
func (c *Client) do(ctx context.Context, req request) error {
	_, err := call[struct{}](ctx, c, req)
	return err
}

func (c *Client) build(ctx context.Context, req request) (*http.Request, error) {
	var body bytes.Buffer
	if req.body != nil {
		if err := json.NewEncoder(&body).Encode(req.body); err != nil {
			return nil, fmt.Errorf("encode the request: %w", err)
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, req.method, req.url, &body)
	if err != nil {
		return nil, fmt.Errorf("build the request: %w", err)
	}
	outgoing.URL.RawQuery = req.query.Encode()
	outgoing.Header.Set("Authorization", "Bearer "+c.Token)
	outgoing.Header.Set("Content-Type", "application/json")
	if c.idempotencyKey != "" {
		outgoing.Header.Set(KeyHeader, c.idempotencyKey)
	}
	return outgoing, nil
}

// send gives the response to a request, unless it is a refusal. The caller closes its body.
func (c *Client) send(outgoing *http.Request) (*http.Response, error) {
	response, err := c.httpClient().Do(outgoing)
	if err != nil {
		return nil, fmt.Errorf("reach the server: %w", err)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, readProblem(response)
	}
	return response, nil
}

// readProblem reads a refusal, which may also come from a proxy in between.
func readProblem(response *http.Response) *Problem {
	problem := Refuse(response.StatusCode, "The server answered %s. Check that the URL is an Intray server's.", response.Status)
	_ = json.NewDecoder(io.LimitReader(response.Body, MaxText)).Decode(problem) // the default stands
	problem.Status = response.StatusCode
	return problem
}
