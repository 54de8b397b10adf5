package remote

import (
	"context"
	"strings"

	"github.com/intray/intray/server/api"
)

// titleWidth is how much of a long prompt becomes the title.
const titleWidth = 80

type runTask struct {
	Agent  string   `arg:"" help:"A named agent, or - for none."`
	Prompt []string `arg:"" help:"What is to be done. What is piped in is added to it."`
	waitFlags
	taskFlags
}

func (c *runTask) Run(ctx context.Context, client *api.Client) error {
	prompt := strings.TrimSpace(strings.Join(c.Prompt, " "))
	item := api.NewItem{Kind: api.KindTask, Title: prompt, Agent: when(c.Agent != "-", c.Agent)}
	if first, _, more := strings.Cut(prompt, "\n"); more || len(prompt) > api.MaxTitle {
		item.Title, item.Body = cut(api.OneLine(first), titleWidth), prompt
	}
	filed, err := c.file(ctx, client, item)
	if err != nil {
		return err
	}
	return c.await(ctx, client, filed.ID, c.Output)
}

type wait struct {
	OneItem
	waitFlags
}

func (c *wait) Run(ctx context.Context, client *api.Client) error {
	return c.await(ctx, client, c.ID, c.Output)
}
