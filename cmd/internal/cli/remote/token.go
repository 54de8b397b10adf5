package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/intray/intray/server/api"
)

type token struct {
	Add tokenAdd    `cmd:"" help:"Make a token, and print its secret, this once."`
	Ls  tokenList   `cmd:"" help:"List my tokens or, for an admin, everybody's."`
	Rm  tokenRemove `cmd:"" help:"Revoke a token."`
}

type tokenAdd struct {
	Name    string        `arg:"" optional:"" help:"Shown as the author of what it writes."`
	Kind    string        `enum:"personal,agent,worker" default:"personal" help:"personal, agent or worker."`
	Shared  bool          `help:"A worker that takes everybody's tasks. Admins only."`
	Expires time.Duration `help:"End it after this long, such as 720h." placeholder:"TIME"`
	common
}

func (c *tokenAdd) Run(ctx context.Context, client *api.Client) error {
	made, err := client.CreateToken(ctx, api.NewToken{Kind: c.Kind, Name: c.Name, Shared: c.Shared, ExpiresIn: seconds(c.Expires)})
	return c.report(made, err, func(w io.Writer) { fmt.Fprintln(w, made.Token) })
}

type tokenList struct{ common }

func (c *tokenList) Run(ctx context.Context, client *api.Client) error {
	all, err := client.Tokens(ctx)
	return c.report(all, err, func(w io.Writer) {
		table(w, all.Tokens, "tokens", "ID KIND NAME BY USED EXPIRES", func(t api.TokenRow) []string {
			return []string{t.ID, cmp.Or(when(t.Shared, "shared"), t.Kind), t.Name, t.By, clock(t.UsedAt), clock(t.ExpiresAt)}
		})
	})
}

type tokenRemove struct{ byID }

func (c *tokenRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RevokeToken(ctx, c.ID))
}
