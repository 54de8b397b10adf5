package workflow

import (
	"cmp"
	"context"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/workflowdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/agent"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/item/prose"
	"github.com/intray/intray/server/ledger"
)

const (
	keptRuns    = 30
	titleLength = 120 // characters of the titles that are made up here
)

// Start runs a workflow, with the caller as its sponsor.
func (s *Service) Start(ctx context.Context, who auth.Principal, name string, in api.NewRun) (api.Filed, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Filed{}, err
	}
	if _, err := s.Get(ctx, who, name); err != nil {
		return api.Filed{}, err
	}
	if len(in.Input) > api.MaxInput {
		return api.Filed{}, api.Invalid("The input is %d bytes, and the limit is %d KiB. Shorten it.", len(in.Input), api.MaxInput>>10)
	}
	starting, err := Starting(access.Actor(who), item.Origin{}, name, in)
	if err != nil {
		return api.Filed{}, err
	}
	return ledger.Do(ctx, s.Ledger, who, starting)
}

// Starting gives the command that starts a run, for a feature that has effects
// to commit with it. An input that is too long is clipped.
func Starting(actor api.Actor, origin item.Origin, name string, in api.NewRun) (ledger.Command[api.Filed], error) {
	run := api.NewItem{Title: cmp.Or(in.Title, name), Project: in.Project, Key: in.Key}
	if input := strings.TrimSpace(api.Clip(in.Input, api.MaxInput)); input != "" {
		first, _, _ := strings.Cut(input, "\n")
		run.Title, run.Body = cmp.Or(in.Title, shorten(name+": "+first)), "### Input\n\n"+prose.Fence(input)
	}
	if err := item.CheckNew(&run); err != nil {
		return ledger.Command[api.Filed]{}, err
	}
	command, err := inbox.Filing(actor, origin, run) // which checks the project, and loads any open run with the key
	var w *api.Workflow
	prepareRun := command.Prepare
	command.Size *= api.MaxSteps
	command.Prepare = func(ctx context.Context, b *ledger.Batch) (err error) {
		if w, err = loadFor(ctx, b, name, origin.Sponsor); err != nil {
			return err
		}
		for _, step := range w.Steps {
			if err := agent.LoadFor(ctx, b, step.Agent, origin.Sponsor); err != nil {
				return err
			}
		}
		return cmp.Or(Require(ctx, b, name), prepareRun(ctx, b))
	}
	command.Decide = func(b *ledger.Batch) (api.Filed, error) {
		if w.Name == "" {
			return api.Filed{}, missing(name)
		}
		steps, err := stepsOf(b, *w, run)
		if err != nil {
			return api.Filed{}, err
		}
		filed, err := b.StartRun(actor, origin, run, steps)
		if err == nil && !filed.Repeat {
			if actor.Kind == api.ActorPerson {
				Chosen(b, actor.ID, "", name)
			}
			b.Effect(func(ctx context.Context) error {
				return workflowdb.New(b.DB).RunInsert(ctx, b.WorkspaceID, name, filed.ID, keptRuns-1)
			})
		}
		return filed, err
	}
	return command, err
}

func stepsOf(b *ledger.Batch, w api.Workflow, run api.NewItem) ([]item.Step, error) {
	steps := make([]item.Step, len(w.Steps))
	for i, step := range w.Steps {
		if b.Agents[step.Agent].Name != step.Agent {
			return nil, api.Invalid("The step %s of %s needs the agent %s, which is gone. Add it again, or change the workflow.", step.Name, w.Name, step.Agent)
		}
		steps[i] = item.Step{NewItem: newItem(step, run.Title, run.Body), Name: step.Name, Needs: step.Needs, If: step.If}
		if err := item.CheckNew(&steps[i].NewItem); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// newItem gives the item that a step is in a run.
func newItem(step api.WorkflowStep, runTitle, runBody string) api.NewItem {
	in := api.NewItem{
		Title: shorten(step.Name + " · " + runTitle), Body: strings.TrimSpace(step.Prompt + "\n\n" + runBody),
		Agent: step.Agent, Runtime: step.Runtime,
	}
	if step.Ask != "" {
		in.Kind, in.Title = api.KindQuestion, step.Ask
	}
	for _, option := range step.Options {
		in.Options = append(in.Options, api.Option{Text: option})
	}
	return in
}

func shorten(title string) string {
	if characters := []rune(title); len(characters) > titleLength {
		return string(characters[:titleLength-1]) + "…"
	}
	return title
}
