package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// Agent is the commands of named agents.
type Agent struct {
	Add  agentAdd    `cmd:"" help:"Make an agent, with its schedule and its webhook."`
	Ls   agentList   `cmd:"" help:"List the agents."`
	Show agentShow   `cmd:"" help:"Print an agent."`
	Set  agentSet    `cmd:"" help:"Change an agent."`
	Rm   agentRemove `cmd:"" help:"Remove an agent, with its schedules and webhooks."`
}

type agentAdd struct {
	Name         string        `arg:"" help:"Lower-case letters, digits and dashes."`
	Instructions *string       `help:"Added to each of its briefs. Defaults to what is piped in; - reads standard input." placeholder:"TEXT"`
	Runtime      string        `help:"What runs its tasks, such as claude or a worker's command." placeholder:"NAME"`
	Model        string        `help:"The runtime's name for the model." placeholder:"NAME"`
	Effort       string        `help:"How hard the model reasons." placeholder:"LEVEL"`
	Label        []string      `help:"A label that its worker must have. Repeat it for each." placeholder:"LABEL"`
	Timeout      time.Duration `help:"Stop a session that runs longer, such as 30m." placeholder:"TIME"`

	Schedule string   `group:"Triggers:" help:"Run it by the clock: 'every 6h', or cron." placeholder:"WHEN"`
	Zone     string   `group:"Triggers:" help:"The schedule's time zone. Defaults to UTC." placeholder:"ZONE"`
	Hook     string   `group:"Triggers:" help:"Give it a webhook: generic, github, gitlab, linear, sentry or alertmanager." placeholder:"SOURCE"`
	Event    []string `group:"Triggers:" help:"An event that the webhook acts on. Repeat it for each." placeholder:"EVENT"`
	Start    bool     `group:"Triggers:" help:"Let the webhook start it without a yes. Admins only."`
	Project  string   `group:"Triggers:" help:"The project that the triggers' tasks go in." placeholder:"SLUG"`
	common
}

// madeAgent is an agent with its triggers.
type madeAgent struct {
	Agent    api.Agent    `json:"agent"`
	Schedule api.Schedule `json:"schedule,omitzero"`
	Hook     api.Hook     `json:"hook,omitzero"`
}

func (c *agentAdd) Validate() error {
	switch {
	case c.Zone != "" && c.Schedule == "":
		return errors.New("--zone needs --schedule")
	case (c.Start || c.Event != nil) && c.Hook == "":
		return errors.New("--start and --event need --hook")
	case c.Project != "" && c.Schedule+c.Hook == "":
		return errors.New("--project needs --schedule or --hook")
	}
	return nil
}

// Run removes the agent again if a trigger is refused, which takes the other trigger with it.
func (c *agentAdd) Run(ctx context.Context, client *api.Client) error {
	instructions, err := flagOrPiped(c.Instructions)
	if err != nil {
		return err
	}
	var made madeAgent
	made.Agent, err = client.CreateAgent(ctx, api.Agent{
		Name: c.Name, Instructions: instructions, Runtime: c.Runtime, Model: c.Model, Effort: c.Effort,
		Labels: c.Label, Timeout: seconds(c.Timeout),
	})
	if err != nil {
		return err
	}
	if err := c.addTriggers(ctx, client, &made); err != nil {
		if undoErr := client.RemoveAgent(context.WithoutCancel(ctx), c.Name); undoErr != nil {
			return fmt.Errorf("%w\nThe agent could not be taken back (%w). Run: intray agent rm %s", err, undoErr, c.Name)
		}
		return fmt.Errorf("nothing was made: %w", err)
	}
	return c.print(made, func(w io.Writer) {
		fmt.Fprintf(w, "Made the agent %s.\n", c.Name)
		if c.Schedule != "" {
			writeTimes(w, made.Schedule.Next)
		}
		if c.Hook != "" {
			fmt.Fprintf(w, "Webhook URL: %s\nSecret, shown only now: %s\n", made.Hook.URL, made.Hook.Secret)
		}
	})
}

// addTriggers makes the schedule last, so that nothing runs before all is made.
func (c *agentAdd) addTriggers(ctx context.Context, client *api.Client, made *madeAgent) (err error) {
	if c.Hook != "" {
		rules := api.HookRules{Agent: c.Name, Project: c.Project, Events: c.Event, Start: c.Start}
		made.Hook, err = client.CreateHook(ctx, api.NewHook{Name: c.Name, Source: c.Hook, HookRules: rules})
	}
	if err == nil && c.Schedule != "" {
		timing := api.Timing{When: c.Schedule, Zone: c.Zone}
		made.Schedule, err = client.CreateSchedule(ctx, api.NewSchedule{Name: c.Name, Timing: timing, Agent: c.Name, Project: c.Project})
	}
	return err
}

type agentList struct{ common }

func (c *agentList) Run(ctx context.Context, client *api.Client) error {
	agents, err := client.Agents(ctx)
	return c.report(api.Agents{Agents: agents}, err, func(w io.Writer) {
		table(w, agents, "agents", "NAME RUNTIME MODEL INSTRUCTIONS", func(a api.Agent) []string {
			return []string{a.Name, a.Runtime, a.Model, cut(api.OneLine(a.Instructions), api.MaxTitle)}
		})
	})
}

type agentShow struct{ byName }

func (c *agentShow) Run(ctx context.Context, client *api.Client) error {
	agents, err := client.Agents(ctx)
	if err != nil {
		return err
	}
	agent, err := only(agents, "agent", c.Name, func(a api.Agent) bool { return a.Name == c.Name })
	return c.report(agent, err, func(w io.Writer) { writeAgent(w, agent) })
}

func writeAgent(w io.Writer, a api.Agent) {
	writeFields(w, "name", a.Name, "runtime", a.Runtime, "model", a.Model, "effort", a.Effort, "labels", strings.Join(a.Labels, ","),
		"timeout", when(a.Timeout > 0, (time.Duration(a.Timeout)*time.Second).String()), "instructions", a.Instructions)
}

type agentSet struct {
	byName
	Instructions *string `help:"Added to each of its briefs; - reads standard input." placeholder:"TEXT"`
	runtimeFlags
	Timeout *time.Duration `help:"Stop a session that runs longer; 0 for no limit." placeholder:"TIME"`
}

func (c *agentSet) Run(ctx context.Context, client *api.Client) error {
	if err := readFlags(c.Instructions); err != nil {
		return err
	}
	patch := api.AgentPatch{Instructions: c.Instructions, Runtime: c.Runtime, Model: c.Model, Effort: c.Effort, Labels: replacement(c.Label)}
	if c.Timeout != nil {
		patch.Timeout = new(seconds(*c.Timeout))
	}
	agent, err := client.PatchAgent(ctx, c.Name, patch)
	return c.report(agent, err, func(w io.Writer) { writeAgent(w, agent) })
}

type agentRemove struct{ byName }

func (c *agentRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RemoveAgent(ctx, c.Name))
}
