package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/intray/intray/server/api"
)

// SkillFile is the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// maxDescription is the most that the runtimes take, in characters.
const maxDescription = 1024

var frontMatter = regexp.MustCompile(`(?s)^\x{FEFF}?\s*---[ \t]*\r?\n(.*?\n)---[ \t]*(?:\r?\n|$)`)

// Skill is a folder of instructions and files, all of which are untrusted.
type Skill struct {
	Name, Dir         string
	Description, Body string // from its SKILL.md
}

// WriteSkill makes the folder of a skill in dir, and writes nothing outside it.
// Its front matter keeps only what describes it, since the rest could name hooks
// or approve tools.
func WriteSkill(dir, name string, files []api.SkillFile) (Skill, error) {
	skill := Skill{Name: name, Dir: filepath.Join(dir, name)}
	if err := os.Mkdir(skill.Dir, 0o700); err != nil {
		return skill, err
	}
	root, err := os.OpenRoot(skill.Dir)
	if err != nil {
		return skill, err
	}
	defer root.Close()
	for _, file := range files {
		mode := fs.FileMode(0o600)
		if file.Executable {
			mode = 0o700
		}
		if err := cmp.Or(root.MkdirAll(path.Dir(file.Path), 0o700), root.WriteFile(file.Path, file.Content, mode)); err != nil {
			return skill, err
		}
	}
	text, err := root.ReadFile(SkillFile)
	if err != nil {
		return skill, errors.New("it has no " + SkillFile)
	}
	var head struct{ Description string }
	if found := frontMatter.FindSubmatch(text); found != nil {
		_ = yaml.Unmarshal(found[1], &head) // then its name describes it
		text = text[len(found[0]):]
	}
	skill.Description, skill.Body = cmp.Or(api.Line(head.Description, maxDescription), name), string(text)
	return skill, root.WriteFile(SkillFile, skill.Text(skill.Body), 0o600)
}

// Text gives a SKILL.md with this body.
func (s Skill) Text(body string) []byte {
	// Claude Code would take three dashes anywhere for the end of the front matter.
	quote := func(text string) string { return strings.ReplaceAll(fmt.Sprintf("%q", text), "---", `-\x2d-`) }
	return fmt.Appendf(nil, "---\nname: %s\ndescription: %s\n---\n%s", quote(s.Name), quote(s.Description), body)
}

// SkillIndex lists the skills for an agent that has no way of its own to load them.
func (j Job) SkillIndex() string {
	if len(j.Skills) == 0 {
		return ""
	}
	var index strings.Builder
	index.WriteString("# Skills\n\nWhen one of these fits the task, first read its file, with a command if your file tools can't reach it.\n\n")
	for _, skill := range j.Skills {
		fmt.Fprintf(&index, "- %s (%s): %s\n", skill.Name, filepath.Join(skill.Dir, SkillFile), skill.Description)
	}
	return index.String() + "\n"
}
