package kit

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/kitdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/kit/folder"
)

// Skills lists the skills.
func (s *Service) Skills(ctx context.Context, who auth.Principal) (api.Skills, error) {
	all, err := list(ctx, s.Pool, who, api.KitSkill, func(skill *api.Skill) *api.Granted { return &skill.Granted })
	return api.Skills{Skills: all}, err
}

// PutSkill adds the skill that its SKILL.md names, or replaces that one's files.
func (s *Service) PutSkill(ctx context.Context, who auth.Principal, in api.NewSkill) (api.Skill, error) {
	if err := access.Check(who, access.Manage); err != nil {
		return api.Skill{}, err
	}
	skill, files, err := folder.Read(in)
	if err != nil {
		return skill, err
	}
	encoded, err := json.Marshal(files)
	if err != nil {
		return skill, fmt.Errorf("encode a skill: %w", err)
	}
	skill.Digest = fmt.Sprintf("%.16x", sha256.Sum256(encoded))
	e := entryOf(who, api.KitSkill, skill.Name)
	skill.Granted, err = s.change(ctx, who, e, "set", in.Grants, func(tx pgx.Tx) error {
		return e.store(ctx, tx, skill, kitdb.EquipmentStoreParams{Files: encoded})
	})
	return skill, err
}

// SkillFiles gives a skill's files, SKILL.md first.
func (s *Service) SkillFiles(ctx context.Context, who auth.Principal, name string) (api.SkillFiles, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.SkillFiles{}, err
	}
	return s.files(ctx, entryOf(who, api.KitSkill, name))
}

func (s *Service) files(ctx context.Context, e entry) (out api.SkillFiles, err error) {
	encoded, err := kitdb.New(s.Pool).SkillFiles(ctx, e.workspaceID, e.name)
	if db.Missing(err) {
		return out, e.missing()
	}
	if err != nil {
		return out, fmt.Errorf("read a skill: %w", err)
	}
	err = json.Unmarshal(encoded, &out.Files)
	return out, err
}
