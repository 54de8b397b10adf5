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

// SetConsent gives, or takes back, consent to a project's commands on a worker. That is for its owner alone, whatever their role.
func (s *Service) SetConsent(ctx context.Context, who auth.Principal, id string, in api.Consent) error {
	worker, _, err := s.worker(ctx, who, id)
	if err != nil {
		return err
	}
	if worker.Owner != who.PersonID {
		return api.Forbidden("Only a worker's owner says what may run on their machine.")
	}
	home, err := project.Get(ctx, s.Pool, who.WorkspaceID, in.Project)
	if err != nil {
		return err
	}
	action := "commands.revoke"
	if in.Digest != "" {
		if action = "commands.allow"; in.Digest != roster.ProjectOf(home).Digest {
			return api.Conflict("The project's commands have changed since they were shown. Read them again.")
		}
	}
	return s.Queue.Change(ctx, who, func(ctx context.Context, b *ledger.Batch) error {
		return errors.Join(storeConsent(id, in)(ctx, b), audit.Record(ctx, b.DB, who, action, in.Project+" on "+worker.Name))
	})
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
		return fleetdb.New(b.DB).ConsentPut(ctx, in.Project, in.Digest, b.WorkspaceID, worker)
	}
}

// consent asks a worker's owner about a project's commands. Other commands make another row.
func (all notices) consent(w roster.Worker, home api.Project) {
	p := roster.ProjectOf(home)
	if !w.Awaits(p) || !w.Suits(p) || home.Archived {
		return
	}
	var body strings.Builder
	body.WriteString("They run as you, with no sandbox, on code that agents have changed. Until you allow them, that worker takes none of the project's tasks.")
	for _, part := range [][2]string{{"Set-up", home.Setup}, {"Check", home.Check}, {"Preview", home.Preview}, {"In the repository", home.Repo}} {
		if part[1] != "" {
			fmt.Fprintf(&body, "\n\n%s:\n\n%s", part[0], prose.Fence(part[1]))
		}
	}
	all.add(fmt.Sprint("commands ", w.ID, p.Slug, p.Digest), notice{
		NewItem: question(w.Owner, "Run the commands of "+p.Slug+" on "+w.Name+"?", body.String(), "Allow these commands", "Not on this machine"),
		guard:   item.Guard{Topic: "commands", Person: w.Owner},
		agree:   storeConsent(w.ID, api.Consent{Project: p.Slug, Digest: p.Digest}),
	})
}
