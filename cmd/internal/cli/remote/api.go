package remote

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

// API makes any call whose reply is JSON.
type API struct {
	Method string `arg:"" help:"GET, POST, PUT, PATCH or DELETE."`
	Path   string `arg:"" help:"Under the workspace, such as items?lane=done, unless it starts with /api/."`
	Body   string `arg:"" optional:"" help:"JSON; - reads standard input."`
	common
}

// Run prints the reply, if there is one.
func (c *API) Run(ctx context.Context, client *api.Client) error {
	body, err := flagText(c.Body)
	if err != nil {
		return err
	}
	if body != "" && !json.Valid([]byte(body)) {
		return exit(ExitUsage, `the body is not JSON: write it like '{"title": "Fix it"}'`)
	}
	var reply json.RawMessage
	err = client.Raw(ctx, strings.ToUpper(c.Method), c.Path, json.RawMessage(body), func(r io.Reader) error {
		if err := json.NewDecoder(r).Decode(&reply); !errors.Is(err, io.EOF) {
			return err
		}
		return nil
	})
	if err != nil || reply == nil {
		return err
	}
	return printJSON(json.MarshalIndent(reply, "", "  "))
}
