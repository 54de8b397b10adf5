package remote

import (
	"context"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

// Team is the commands that run a workspace.
type Team struct {
	Workspace  workspace   `cmd:"" help:"Switch, list, make and archive workspaces."`
	Member     member      `cmd:"" help:"List members, set their roles, remove them."`
	Invitation invitation  `cmd:"" help:"Invite people."`
	Token      token       `cmd:"" help:"Make, list and revoke tokens."`
	Notify     notify      `cmd:"" help:"Choose where and when notifications go."`
	Settings   settings    `cmd:"" help:"Print or change how the inbox behaves."`
	Permission permissions `cmd:"" help:"List and revoke standing permissions."`
	Redact     redact      `cmd:"" help:"Remove a leaked text from the workspace."`
	Audit      audit       `cmd:"" help:"Print the audit log."`
}

type member struct {
	Ls  memberList   `cmd:"" help:"List the members."`
	Set memberSet    `cmd:"" help:"Change a member's role."`
	Rm  memberRemove `cmd:"" help:"Remove a member, and end their tokens. With me, leave."`
}

type memberList struct{ common }

func (c *memberList) Run(ctx context.Context, client *api.Client) error {
	all, err := client.Members(ctx)
	return c.report(all, err, func(w io.Writer) {
		table(w, all.Members, "members", "ID ROLE NAME", func(m api.Member) []string {
			return []string{m.ID, m.Role, m.Name + when(m.Verified && m.Email != m.Name, " <"+m.Email+">")}
		})
	})
}

// findMember gives the id of the one member whom a name can mean.
func findMember(ctx context.Context, client *api.Client, name string) (string, error) {
	if name == "me" {
		me, err := client.Me(ctx)
		return me.Person, err
	}
	all, err := client.Members(ctx)
	if err != nil {
		return "", err
	}
	found, err := only(all.Members, "member", name, func(m api.Member) bool {
		return name != "" && (m.ID == name || m.Name == name || strings.EqualFold(m.Email, name))
	})
	return found.ID, err
}

type oneMember struct {
	Member string `arg:"" help:"Their email, name or id; or me."`
	common
}

type memberSet struct {
	oneMember
	Role string `arg:"" enum:"owner,admin,member,viewer" help:"owner, admin, member or viewer."`
}

func (c *memberSet) Run(ctx context.Context, client *api.Client) error {
	id, err := findMember(ctx, client, c.Member)
	if err != nil {
		return err
	}
	return c.quiet(client.SetRole(ctx, id, c.Role))
}

type memberRemove struct{ oneMember }

func (c *memberRemove) Run(ctx context.Context, client *api.Client) error {
	id, err := findMember(ctx, client, c.Member)
	if err != nil {
		return err
	}
	return c.done(client.RemoveMember(ctx, id))
}
