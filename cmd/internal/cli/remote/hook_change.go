package remote

import (
	"context"
	"io"

	"github.com/intray/intray/server/api"
)

type hookSet struct {
	oneHook
	Name *string `help:"A new name." placeholder:"NAME"`
	hookRules
}

func (c *hookSet) Run(ctx context.Context, client *api.Client) error {
	patch := c.patch()
	patch.Name = c.Name
	hook, err := client.PatchHook(ctx, c.Hook, patch)
	return c.report(hook, err, func(w io.Writer) { writeHook(w, hook) })
}

type hookRotate struct {
	oneHook
	givenSecret
}

func (c *hookRotate) Run(ctx context.Context, client *api.Client) error {
	secret, err := c.read()
	if err != nil {
		return err
	}
	hook, err := client.RotateHook(ctx, c.Hook, api.HookSecret{Secret: secret})
	return c.report(hook, err, func(w io.Writer) { c.write(w, hook) })
}

type hookRemove struct{ oneHook }

func (c *hookRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RemoveHook(ctx, c.Hook))
}
