package remote

import (
	"context"
	"fmt"
	"io"

	"github.com/intray/intray/server/api"
)

type invitation struct {
	Add invitationAdd    `cmd:"" help:"Print a link that lets one person join."`
	Ls  invitationList   `cmd:"" help:"List the open invitations."`
	Rm  invitationRemove `cmd:"" help:"Revoke an invitation."`
}

type invitationAdd struct {
	Email string `arg:"" help:"Whom it is meant for. Whoever holds the link can use it."`
	Role  string `enum:"owner,admin,member,viewer" default:"member" help:"owner, admin, member or viewer."`
	common
}

func (c *invitationAdd) Run(ctx context.Context, client *api.Client) error {
	made, err := client.Invite(ctx, api.NewInvitation{Email: c.Email, Role: c.Role})
	return c.report(made, err, func(w io.Writer) { fmt.Fprintln(w, made.URL) })
}

type invitationList struct{ common }

func (c *invitationList) Run(ctx context.Context, client *api.Client) error {
	all, err := client.Invitations(ctx)
	return c.report(all, err, func(w io.Writer) {
		table(w, all.Invitations, "invitations", "ID EMAIL ROLE EXPIRES", func(i api.Invitation) []string {
			return []string{i.ID, i.Email, i.Role, clock(&i.ExpiresAt)}
		})
	})
}

type invitationRemove struct{ byID }

func (c *invitationRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RevokeInvitation(ctx, c.ID))
}
