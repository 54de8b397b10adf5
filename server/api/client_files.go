package api

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// transferTimeout bounds the sending or fetching of one file.
const transferTimeout = 10 * time.Minute

// Files lists an item's files.
func (c *Client) Files(ctx context.Context, item string) ([]File, error) {
	reply, err := call[Files](ctx, c, request{method: http.MethodGet, url: c.Endpoint("items", item, "files")})
	return reply.Files, err
}

// Upload gives an item a file of size bytes, in place of any of that name.
// Repeating it changes nothing.
func (c *Client) Upload(ctx context.Context, item, name string, content io.Reader, size int64) (File, error) {
	var file File
	req := request{method: http.MethodPut, url: c.Endpoint("items", item, "files"), query: url.Values{"name": {name}}}
	err := c.transfer(ctx, req, io.LimitReader(content, size), size, func(reply io.Reader) error {
		return json.NewDecoder(reply).Decode(&file)
	})
	return file, err
}

// Download writes a file's bytes to w.
func (c *Client) Download(ctx context.Context, id string, w io.Writer) error {
	return c.transfer(ctx, request{method: http.MethodGet, url: c.Endpoint("files", id)}, nil, 0, copyTo(w))
}

// DeleteFile removes a file.
func (c *Client) DeleteFile(ctx context.Context, id string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("files", id)})
}

// transfer is a call whose body or reply is a file's bytes.
func (c *Client) transfer(ctx context.Context, req request, body io.Reader, size int64, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	outgoing, err := c.build(ctx, req)
	if err != nil {
		return err
	}
	if size > 0 {
		outgoing.Body, outgoing.GetBody, outgoing.ContentLength = io.NopCloser(body), nil, size
		outgoing.Header.Set("Content-Type", "application/octet-stream")
		outgoing.Header.Set("Expect", "100-continue") // a refusal then comes before the bytes are sent
	}
	response, err := c.send(outgoing)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := read(response.Body); err != nil {
		return fmt.Errorf("read the server's reply: %w", err)
	}
	return nil
}

func copyTo(w io.Writer) func(io.Reader) error {
	return func(reply io.Reader) error {
		_, err := io.Copy(w, reply)
		return err
	}
}
