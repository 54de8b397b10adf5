package api

import "strings"

// Limits on a skill.
const (
	MaxSkill      = 10 << 20 // bytes, both packed and unpacked
	MaxSkillFiles = 500
)

// SkillRef names one version of a skill.
type SkillRef struct {
	Name   string `json:"name"`
	Digest string `json:"digest" doc:"Changes with the skill's files."`
}

// Skill is a SKILL.md folder, without its files.
type Skill struct {
	SkillRef
	Description string `json:"description"`
	Files       int    `json:"files"`
	Size        int    `json:"size" doc:"In bytes."`
	Granted
}

// Skills is a workspace's skills, by name.
type Skills struct {
	Skills []Skill `json:"skills" nullable:"false"`
}

// NewSkill adds the skill that its SKILL.md names, or replaces that one's files.
type NewSkill struct {
	Archive []byte      `json:"archive,omitempty" doc:"A zip, a tar.gz, a tar, or a SKILL.md alone."`
	Files   []SkillFile `json:"files,omitempty" doc:"In place of an archive."`
	Grants
}

// SkillFile is one file of a skill's folder.
type SkillFile struct {
	Path       string `json:"path" doc:"Relative to the folder, with slashes."`
	Content    []byte `json:"content"`
	Executable bool   `json:"executable,omitempty"`
}

// SkillFiles is a skill's folder.
type SkillFiles struct {
	Files []SkillFile `json:"files" nullable:"false"`
}

// SkillLitter reports whether a file or folder of this name is left out of a skill.
func SkillLitter(name string) bool {
	switch strings.ToLower(name) {
	case "__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", "__pycache__":
		return true
	}
	return strings.HasPrefix(name, "._")
}
