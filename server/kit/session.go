package kit

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/kitdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/item"
)

// Equip gives the kit of the session that a worker has just claimed, or nil.
func (s *Service) Equip(ctx context.Context, worker auth.Principal, task *item.Item) (*api.Kit, error) {
	kit, own, err := s.grantedTo(ctx, worker.WorkspaceID, task)
	if kit == nil {
		return nil, err
	}
	var named []string
	for _, connector := range kit.Connectors {
		named = append(named, connector.Secrets()...)
	}
	if own == nil && named == nil {
		return kit, nil
	}
	values, err := s.lend(ctx, worker, task, slices.Concat(own, named))
	only := func(names []string) map[string]string {
		some := maps.Clone(values)
		maps.DeleteFunc(some, func(name, _ string) bool { return !slices.Contains(names, name) })
		return some
	}
	if err != nil {
		return nil, err
	}
	kit.Secrets, kit.ConnectorSecrets = only(own), only(named)
	return kit, nil
}

// grantedTo gives the skills and connectors of a task as it was approved, and the names of its secrets.
// The kit is nil if there are none.
func (s *Service) grantedTo(ctx context.Context, workspaceID string, task *item.Item) (_ *api.Kit, secrets []string, _ error) {
	approved := task.Briefed()
	if approved.Agent == "" && approved.Project == "" {
		return nil, nil, nil
	}
	rows, err := kitdb.New(s.Pool).EquipmentGranted(ctx, workspaceID, approved.Agent, approved.Project)
	if err != nil {
		return nil, nil, fmt.Errorf("read a session's kit: %w", err)
	}
	if len(rows) == 0 {
		return nil, nil, nil
	}
	var kit api.Kit
	for _, row := range rows {
		switch api.KitKind(row.Kind) {
		case api.KitSkill:
			kit.Skills, err = appendDecoded(kit.Skills, row.About)
		case api.KitConnector:
			kit.Connectors, err = appendDecoded(kit.Connectors, row.About)
		case api.KitSecret:
			secrets = append(secrets, row.Name)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("decode the %s %s: %w", row.Kind, row.Name, err)
		}
	}
	return &kit, secrets, nil
}

func appendDecoded[T any](all []T, encoded []byte) ([]T, error) {
	var one T
	err := json.Unmarshal(encoded, &one)
	return append(all, one), err
}

// lend opens secrets for a session. Before they leave, their use is on record, and they are masked in what the session writes.
func (s *Service) lend(ctx context.Context, worker auth.Principal, task *item.Item, names []string) (map[string]string, error) {
	values := map[string]string{}
	return values, pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		rows, err := kitdb.New(tx).SecretLend(ctx, task.ID, worker.WorkspaceID, names)
		if err != nil {
			return fmt.Errorf("lend secrets: %w", err)
		}
		for _, row := range rows {
			if values[row.Name], err = s.Vault.Open(place(worker.WorkspaceID, row.Name), row.Sealed); err != nil {
				return err
			}
		}
		// An entry is clipped, so many names take several.
		const namesInEntry = 15
		for some := range slices.Chunk(slices.Sorted(maps.Keys(values)), namesInEntry) {
			if err := audit.Record(ctx, tx, worker, "secret.use", "Session "+item.SessionID(task.ID, task.Epoch)+" got "+strings.Join(some, ", ")); err != nil {
				return err
			}
		}
		return nil
	})
}

// SessionSkill gives a worker the files of a skill that is granted to a session which it holds.
func (s *Service) SessionSkill(ctx context.Context, who auth.Principal, session, name string) (api.SkillFiles, error) {
	if err := access.Check(who, access.Work); err != nil {
		return api.SkillFiles{}, err
	}
	task, err := s.Queue.Held(ctx, who, session)
	if err != nil {
		return api.SkillFiles{}, err
	}
	kit, _, err := s.grantedTo(ctx, who.WorkspaceID, task)
	if err != nil {
		return api.SkillFiles{}, err
	}
	if kit == nil || !slices.ContainsFunc(kit.Skills, func(skill api.SkillRef) bool { return skill.Name == name }) {
		return api.SkillFiles{}, api.NotFound("skill for this session named", name)
	}
	return s.files(ctx, entryOf(who, api.KitSkill, name))
}
