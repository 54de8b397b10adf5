package worker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

// clearSkills leaves their directory empty, and such that it can't be listed. A
// sandbox that must show one task's skills can't hide those that come later, so
// they lie under names that it can't find out.
func (d dataDir) clearSkills() error {
	_ = os.Chmod(d.skills(), 0o700) // there may be none
	return errors.Join(os.RemoveAll(d.skills()), os.Mkdir(d.skills(), 0o300))
}

func (s *session) fetchSkills(ctx context.Context, job *agent.Job) error {
	if len(s.claim.Kit.Skills) == 0 {
		return nil
	}
	job.SkillDir = filepath.Join(s.dir.skills(), fmt.Sprintf("%.12x", sha256.Sum256([]byte(s.server.Token+s.claim.Item.ID))))
	if err := errors.Join(os.RemoveAll(job.SkillDir), os.Mkdir(job.SkillDir, 0o700)); err != nil {
		return fmt.Errorf("make room for the skills: %w", err)
	}
	for _, ref := range s.claim.Kit.Skills {
		var files []api.SkillFile
		err := s.insist(ctx, "fetch a skill", func() (err error) {
			files, err = s.server.SessionSkill(ctx, s.claim.ID, ref.Name)
			return untilRetaken(http.StatusConflict, err)
		})
		if api.StatusOf(err) == http.StatusNotFound { // it has just been removed
			s.note(fmt.Sprintf("The agent goes on without the skill %s.", ref.Name), err)
			continue
		}
		var skill agent.Skill
		if err == nil {
			skill, err = agent.WriteSkill(job.SkillDir, ref.Name, files)
		}
		if err != nil {
			return fmt.Errorf("the worker couldn't give the agent the skill %s: %w", ref.Name, err)
		}
		job.Skills = append(job.Skills, skill)
	}
	return nil
}
