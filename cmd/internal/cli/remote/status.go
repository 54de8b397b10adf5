package remote

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/intray/intray/server/api"
)

// Status says whom the commands call, as whom, and how full the lanes are.
type Status struct{ common }

// Run fails if the server or the token does.
func (c *Status) Run(ctx context.Context, client *api.Client) (err error) {
	status := struct {
		URL string `json:"url"`
		api.Identity
		Counts api.Counts `json:"counts"`
	}{URL: client.URL}
	if status.Identity, err = client.Me(ctx); err != nil {
		return err
	}
	status.Counts, err = client.Counts(ctx, api.CountQuery{})
	return c.report(status, err, func(w io.Writer) {
		count := func(n int64) string { return strconv.FormatInt(n, 10) }
		writeFields(w, "server", status.URL, "workspace", status.Workspace, "token", fmt.Sprintf("%s (%s, %s)", api.OneLine(status.Name), status.Kind, status.Role),
			"inbox", count(status.Counts.Inbox), "working", count(status.Counts.Working), "later", count(status.Counts.Later))
	})
}
