package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/fleetdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/item/prose"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/project"
	"github.com/intray/intray/server/roster"
)

// SetConsent gives, or takes back, consent to a project's commands or a connector on a worker. That is for its owner alone, whatever their role.
func (s *Service) SetConsent(ctx context.Context, who auth.Principal, id string, in api.Consent) error {
	worker, fleet, err := s.worker(ctx, who, id)
	if err != nil {
		return err
	}
	if worker.Owner != who.PersonID {
		return api.Forbidden("Only a worker's owner says what may run on their machine.")
	}
	current, err := s.consentTo(ctx, who.WorkspaceID, fleet, in)
	if err != nil {
		return err
	}
	action := "commands.revoke"
	if in.Digest != "" {
		if action = "commands.allow"; in != current {
			return api.Conflict("Somebody has changed %s since you looked. Look again.", roster.Matter(in))
		}
	}
	return s.Queue.Change(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return errors.Join(storeConsent(id, in)(ctx, b), audit.Record(ctx, b.DB, who, action, roster.Subject(in)+" on "+worker.Name))
	})
}

// consentTo gives the consent that the project or connector which in names needs now.
func (s *Service) consentTo(ctx context.Context, workspaceID string, fleet roster.Roster, in api.Consent) (api.Consent, error) {
	if (in.Project == "") == (in.Connector == "") {
		return in, api.Invalid("Name either a project or a connector.")
	}
	if in.Project != "" {
		home, err := project.Get(ctx, s.Pool, workspaceID, in.Project)
		return roster.ProjectOf(home).Consent(), err
	}
	for _, connector := range fleet.Connectors {
		if connector.Name == in.Connector {
			return connector.Consent(), nil
		}
	}
	return in, api.NotFound("connector in need of consent named", in.Connector)
}

// worker finds a worker for a person who wants to change it.
func (s *Service) worker(ctx context.Context, who auth.Principal, id string) (w roster.Worker, fleet roster.Roster, err error) {
	if err := access.Check(who, access.Decide); err != nil {
		return w, fleet, err
	}
	if fleet, err = roster.Read(ctx, s.Pool, who.WorkspaceID); err != nil {
		return w, fleet, err
	}
	w, found := fleet.Worker(id)
	if !found {
		err = api.NotFound("worker", id)
	}
	return w, fleet, err
}

func storeConsent(worker string, in api.Consent) change {
	return func(ctx context.Context, b *ledger.Batch) error {
		return fleetdb.New(b.DB).ConsentPut(ctx, roster.Subject(in), in.Digest, b.WorkspaceID, worker)
	}
}

func (all notices) commands(w roster.Worker, home api.Project) {
	if p := roster.ProjectOf(home); w.Awaits(p) && w.Suits(p) && !home.Archived {
		all.consent(w, p.Consent(), "Allow these commands",
			"They run as you, with no sandbox, on code that agents have changed. Until you allow them, that worker takes none of the project's tasks.",
			[][2]string{{"Set-up", home.Setup}, {"Check", home.Check}, {"Preview", home.Preview}, {"In the repository", home.Repo}})
	}
}

func (all notices) connector(w roster.Worker, c api.Connector) {
	risk := "It runs as you, with no sandbox, and does what agents tell it."
	if c.URL != "" {
		risk = "It lets agents call this address from your machine, inside your network."
	}
	if consent := c.Consent(); w.Lacks(consent) {
		all.consent(w, consent, "Allow this connector", risk+" Until you allow it, that worker takes no task of an agent that has it.",
			[][2]string{{"Connector", c.String()}, {"Tools", strings.Join(c.Tools, " ")}})
	}
}

// consent asks a worker's owner, and shows them each labelled part. A change to those makes another row.
func (all notices) consent(w roster.Worker, to api.Consent, agree, risk string, parts [][2]string) {
	var body strings.Builder
	body.WriteString(risk)
	for _, part := range parts {
		if part[1] != "" {
			fmt.Fprintf(&body, "\n\n%s:\n\n%s", part[0], prose.Fence(part[1]))
		}
	}
	all.add(fmt.Sprint("commands ", w.ID, roster.Subject(to), to.Digest), notice{
		NewItem: question(w.Owner, "Run "+roster.Matter(to)+" on "+w.Name+"?", body.String(), agree, "Not on this machine"),
		guard:   item.Guard{Topic: "commands", Person: w.Owner},
		agree:   storeConsent(w.ID, to),
	})
}
