package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

// Hook is the commands of inbound webhooks.
type Hook struct {
	Add     hookAdd     `cmd:"" help:"Make a webhook, and print its URL, its secret and how to connect it."`
	Ls      hookList    `cmd:"" help:"List the webhooks."`
	Show    hookShow    `cmd:"" help:"Print a webhook's URL and rules."`
	Set     hookSet     `cmd:"" help:"Change a webhook's rules."`
	Preview hookPreview `cmd:"" help:"Try rules on a logged delivery, without saving them."`
	Log     hookLog     `cmd:"" help:"List a webhook's latest deliveries, or print one's payload."`
	Replay  hookReplay  `cmd:"" help:"Take a logged delivery again, under the present rules."`
	Rotate  hookRotate  `cmd:"" help:"Replace a webhook's secret."`
	Rm      hookRemove  `cmd:"" help:"Remove a webhook and its log."`
}

// hookRules is the flags of api.HookRules. Each that is given replaces its rule, and an empty one clears it.
type hookRules struct {
	Event    []string `help:"An event that makes rows, such as issues.opened. Repeat it for each." placeholder:"EVENT"`
	Title    *string  `help:"A template for the title, such as '{{issue.title}}'." placeholder:"TEMPLATE"`
	Body     *string  `help:"A template for the body." placeholder:"TEMPLATE"`
	Key      *string  `help:"A template for the key. Deliveries with one key share one row." placeholder:"TEMPLATE"`
	Project  *string  `help:"The project that its tasks go in." placeholder:"SLUG"`
	Agent    *string  `help:"The named agent that its tasks are for." placeholder:"NAME"`
	Workflow *string  `help:"The workflow that it runs. Needs --start." placeholder:"NAME"`
	Start    *bool    `help:"Start work without a yes, in your name. Admins only." negatable:""`
}

func (r hookRules) patch() api.HookPatch {
	patch := api.HookPatch{Title: r.Title, Body: r.Body, Key: r.Key, Project: r.Project, Agent: r.Agent, Workflow: r.Workflow, Start: r.Start}
	if r.Event != nil {
		patch.Events = &r.Event
	}
	return patch
}

// givenSecret is no flag of its own, since any user of the machine can read a command line.
type givenSecret struct {
	SecretStdin bool `help:"Read a secret that the sender has issued from standard input."`
}

func (g givenSecret) read() (string, error) {
	if !g.SecretStdin {
		return "", nil
	}
	secret, err := flagText(fromStdin)
	if err == nil && secret == "" {
		err = errors.New("standard input holds no secret")
	}
	return secret, err
}

func (g givenSecret) write(w io.Writer, hook api.Hook) {
	if !g.SecretStdin {
		fmt.Fprintln(w, "Secret, shown only now:", hook.Secret)
	}
}

type hookAdd struct {
	Name   string `arg:"" help:"What to call it."`
	Source string `help:"generic, github, gitlab, linear, sentry or alertmanager." default:"generic"`
	hookRules
	givenSecret
	common
}

func (c *hookAdd) Run(ctx context.Context, client *api.Client) error {
	secret, err := c.read()
	if err != nil {
		return err
	}
	hook, err := client.CreateHook(ctx, api.NewHook{Name: c.Name, Source: c.Source, Secret: secret, HookRules: c.patch().Apply(api.Hook{}).HookRules})
	return c.report(hook, err, func(w io.Writer) {
		fmt.Fprintln(w, "Webhook URL:", hook.URL)
		c.write(w, hook)
		for i, step := range hook.Setup {
			fmt.Fprintf(w, "  %d. %s\n", i+1, step)
		}
	})
}

type hookList struct{ common }

func (c *hookList) Run(ctx context.Context, client *api.Client) error {
	hooks, err := client.Hooks(ctx)
	return c.report(api.Hooks{Hooks: hooks}, err, func(w io.Writer) {
		table(w, hooks, "webhooks", "ID NAME SOURCE EFFECT URL", func(hook api.Hook) []string {
			return []string{hook.ID, hook.Name, hook.Source, strings.ToLower(hook.Purpose()), hook.URL}
		})
	})
}

type hookShow struct{ oneHook }

func (c *hookShow) Run(ctx context.Context, client *api.Client) error {
	hook, err := client.Hook(ctx, c.Hook)
	return c.report(hook, err, func(w io.Writer) { writeHook(w, hook) })
}

func writeHook(w io.Writer, h api.Hook) {
	writeFields(w, "id", h.ID, "name", h.Name, "source", h.Source, "effect", strings.ToLower(h.Purpose()), "url", h.URL,
		"events", strings.Join(h.Events, ","), "title", h.Title, "body", h.Body, "key", h.Key, "project", h.Project)
}

// oneHook is the arguments of a command on one webhook.
type oneHook struct {
	Hook string `arg:"" help:"Its id, or its name."`
	common
}

// ProvideClient connects, and turns Hook into an id.
func (c *oneHook) ProvideClient(ctx context.Context) (*api.Client, error) {
	client, err := c.Connect(ctx)
	if err != nil {
		return nil, err
	}
	hooks, err := client.Hooks(ctx)
	if err != nil {
		return nil, err
	}
	hook, err := only(hooks, "hook", c.Hook, func(h api.Hook) bool { return h.ID == c.Hook || h.Name == c.Hook })
	c.Hook = hook.ID
	return client, err
}
