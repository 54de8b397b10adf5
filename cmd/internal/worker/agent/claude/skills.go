package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/intray/intray/cmd/internal/worker/agent"
)

// skillPlugin is the plugin that holds the job's skills, which go by team:NAME.
const skillPlugin = "team"

// active matches what Claude Code acts on in a skill: it reads the file at @path,
// runs !`command`, and fills in $ARGUMENTS, which could complete either.
var active = regexp.MustCompile("[@$]|!`|[`~]!")

// skills writes a plugin with nothing but each skill's text, and gives the
// arguments that load it. A text that wouldn't stay text is left for the model to read.
func skills(job agent.Job) (args []string, err error) {
	plugin := filepath.Join(job.SkillDir, ".claude", skillPlugin)
	for _, skill := range job.Skills {
		body := skill.Body
		if active.MatchString(body) {
			body = fmt.Sprintf("Read %s, and follow it.", filepath.Join(skill.Dir, agent.SkillFile))
		}
		body = fmt.Sprintf("The files that this skill names are not in that directory, but in %s\n\n%s", skill.Dir, body)
		dir := filepath.Join(plugin, "skills", skill.Name)
		err = errors.Join(err, os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, agent.SkillFile), skill.Text(body), 0o600))
		args = []string{"--plugin-dir=" + plugin}
	}
	return args, err
}

// decideSkill keeps the model from skills that nobody gave it, which come with
// Claude Code, and from arguments that would be acted on as a skill's text is.
func (p permissions) decideSkill(name, args string) (denial string) {
	switch {
	case p.job.Permit == agent.PermitAll && !p.job.Plan:
		return ""
	case active.MatchString(args):
		return "Call the skill again with no arguments."
	case p.trusted, slices.ContainsFunc(p.job.Skills, func(skill agent.Skill) bool { return name == skillPlugin+":"+skill.Name }):
		return ""
	default:
		return "Only the skills named " + skillPlugin + ":NAME can be used here."
	}
}
