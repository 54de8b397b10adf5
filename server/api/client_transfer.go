package api

import (
	"context"
	"io"
	"net/http"
)

// Import files a list of tasks.
func (c *Client) Import(ctx context.Context, in Import) (Imported, error) {
	return call[Imported](ctx, c, request{method: http.MethodPost, url: c.Endpoint("imports"), body: in})
}

// Export has read take the whole workspace's archive. Only ctx limits its time.
func (c *Client) Export(ctx context.Context, read func(io.Reader) error) error {
	outgoing, err := c.build(ctx, request{method: http.MethodGet, url: c.Endpoint("export")})
	if err != nil {
		return err
	}
	response, err := c.send(outgoing)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return read(response.Body)
}
