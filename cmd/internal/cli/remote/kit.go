package remote

import (
	"context"
	"errors"
	"io"

	"github.com/alecthomas/kong"

	"github.com/intray/intray/server/api"
)

// kitVerbs is the commands that skills, connectors and secrets share.
type kitVerbs struct {
	Grant kitGrant  `cmd:"" help:"Say who gets one, in place of those who do."`
	Rm    kitRemove `cmd:"" help:"Remove one."`
}

// kindOf gives the kind that a shared command was called for.
func kindOf(line *kong.Context) api.KitKind { return api.KitKind(line.Selected().Parent.Name) }

type toAgents struct {
	Agent []string `help:"An agent that gets it. Repeat it for each. Left out, its agents stay." placeholder:"NAME"`
}

type toAgentsAndProjects struct {
	toAgents
	Project []string `help:"For a secret, a project whose every task gets it. Likewise." placeholder:"SLUG"`
}

func (t toAgentsAndProjects) grants() api.Grants {
	return api.Grants{Agents: t.Agent, Projects: t.Project}
}

type kitGrant struct {
	Name string `arg:"" help:"Its name."`
	toAgentsAndProjects
	None bool `help:"Take it from all who are not named here."`
	common
}

func (c *kitGrant) Validate() error {
	if c.Agent == nil && c.Project == nil && !c.None {
		return errors.New("give --agent, --project or --none")
	}
	return nil
}

func (c *kitGrant) Run(ctx context.Context, client *api.Client, line *kong.Context) error {
	in := c.grants()
	if c.None {
		in = api.Grants{Agents: append([]string{}, in.Agents...), Projects: append([]string{}, in.Projects...)}
	}
	now, err := client.SetGrants(ctx, kindOf(line), c.Name, in)
	return c.report(now, err, describeGrants(c.Name, now.Grants))
}

type kitRemove struct {
	Name string `arg:"" help:"Its name."`
	common
}

func (c *kitRemove) Run(ctx context.Context, client *api.Client, line *kong.Context) error {
	return c.done(client.RemoveFromKit(ctx, kindOf(line), c.Name))
}

func describeGrants(name string, g api.Grants) func(io.Writer) {
	return func(w io.Writer) { writeText(w, name+" is granted to "+g.Grantees()+".") }
}
