package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/server/api"
)

// conn is one keep-alive HTTP connection. The load shares its cores with the
// server, so it does without http.Client's goroutines and without JSON decoding.
type conn struct {
	net.Conn
	root    string // what paths are under
	headers string
	replies *bufio.Reader
	request []byte
	reply   bytes.Buffer
}

func dial(ctx context.Context, client api.Client) (*conn, error) {
	host := strings.TrimPrefix(client.URL, "http://")
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return nil, err
	}
	headers := fmt.Sprintf("Host: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n", host, client.Token)
	return &conn{Conn: socket, root: "/api/v1/w/" + client.Workspace, headers: headers, replies: bufio.NewReader(socket)}, nil
}

// call gives the body of a successful reply, which is valid until the next call.
func (c *conn) call(method, path, body string) ([]byte, error) {
	c.request = fmt.Appendf(c.request[:0], "%s %s%s HTTP/1.1\r\n%sContent-Length: %d\r\n\r\n%s",
		method, c.root, path, c.headers, len(body), body)
	if _, err := c.Write(c.request); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	c.reply.Reset()
	if _, err := c.reply.ReadFrom(response.Body); err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, &c.reply)
	}
	return c.reply.Bytes(), nil
}

// firstID gives the first id in a JSON reply, or nothing.
func firstID(reply []byte) string {
	_, rest, _ := bytes.Cut(reply, []byte(`"id":"`))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(id)
}

// inParallel runs work once for each of the clients, on a connection of its own.
func inParallel(ctx context.Context, as api.Client, work func(client int, c *conn) error) error {
	return asEach(ctx, slices.Repeat([]api.Client{as}, clients), work)
}

// asEach is inParallel with a credential for each client.
func asEach(ctx context.Context, all []api.Client, work func(client int, c *conn) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for client, as := range all {
		group.Go(func() error {
			c, err := dial(ctx, as)
			if err != nil {
				return err
			}
			defer c.Close()
			defer context.AfterFunc(ctx, func() { c.Close() })()
			return work(client, c)
		})
	}
	return group.Wait()
}

// fileTasks files n tasks and gives their ids.
func fileTasks(ctx context.Context, as api.Client, n int) ([]string, error) {
	ids := make([]string, n)
	return ids, inParallel(ctx, as, func(client int, c *conn) error {
		for i := client; i < n; i += clients {
			reply, err := c.call(http.MethodPost, "/items", fmt.Sprintf(`{"title":"Task %d","body":"Make the import accept files with a byte order mark."}`, i))
			if err != nil {
				return err
			}
			ids[i] = firstID(reply)
		}
		return nil
	})
}

// withOwnConnections gives a client that shares none, like one on another machine.
func withOwnConnections(client api.Client) *api.Client {
	client.HTTP = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	return &client
}
