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

func (c *hookSet) Run(ctx context.Context) error {
	client, id, err := c.find(ctx)
	if err != nil {
		return err
	}
	patch := c.patch()
	patch.Name = c.Name
	hook, err := client.PatchHook(ctx, id, patch)
	if err != nil {
		return err
	}
	return c.print(hook, func(w io.Writer) { writeHook(w, hook) })
}

type hookRotate struct {
	oneHook
	givenSecret
}

func (c *hookRotate) Run(ctx context.Context) error {
	secret, err := c.read()
	if err != nil {
		return err
	}
	client, id, err := c.find(ctx)
	if err != nil {
		return err
	}
	hook, err := client.RotateHook(ctx, id, api.HookSecret{Secret: secret})
	if err != nil {
		return err
	}
	return c.print(hook, func(w io.Writer) { c.write(w, hook) })
}

type hookRemove struct{ oneHook }

func (c *hookRemove) Run(ctx context.Context) error {
	client, id, err := c.find(ctx)
	if err != nil {
		return err
	}
	return client.RemoveHook(ctx, id)
}
