package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"
)

// Raw makes any call. The path, which may have a query, is under the workspace unless it starts
// with /api/. The reply's body goes to read.
func (c *Client) Raw(ctx context.Context, method, path string, body json.RawMessage, read func(io.Reader) error) error {
	path, rawQuery, _ := strings.Cut("/"+strings.TrimPrefix(path, "/"), "?")
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return fmt.Errorf("read the query: %w", err)
	}
	req := request{method: method, url: c.Endpoint() + strings.TrimSuffix(path, "/"), query: query}
	if strings.HasPrefix(path, "/api/") {
		req.url = strings.TrimRight(c.URL, "/") + path
	}
	if len(body) > 0 {
		req.body = body
	}
	return c.transfer(ctx, req, nil, 0, read)
}
