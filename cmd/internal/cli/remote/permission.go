package remote

import (
	"context"
	"io"

	"github.com/intray/intray/server/api"
)

type permissions struct {
	Ls permissionList   `cmd:"" help:"List the commands that agents may run unasked."`
	Rm permissionRemove `cmd:"" help:"Revoke a standing permission."`
}

type permissionList struct{ common }

func (c *permissionList) Run(ctx context.Context, client *api.Client) error {
	all, err := client.Standings(ctx)
	return c.report(api.Standings{Permissions: all}, err, func(w io.Writer) {
		table(w, all, "standing permissions", "ID PROJECT BY PREFIX", func(s api.Standing) []string { return []string{s.ID, s.Project, s.By, s.Prefix} })
	})
}

type permissionRemove struct{ byID }

func (c *permissionRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RevokeStanding(ctx, c.ID))
}
