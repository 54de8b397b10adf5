package folder

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/intray/intray/server/api"
)

// Manifest is the file that makes a folder a skill.
const Manifest = "SKILL.md"

const (
	maxName        = 64       // characters, by the Agent Skills specification
	maxDescription = 1024     // likewise
	maxFrontMatter = 16 << 10 // bytes
)

var (
	frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\n(.*?\n)---[ \t]*(\n|\z)`)
	skillName   = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
)

// readManifest also rewrites the file as plain UTF-8 that starts with its front matter, since runtimes skip any other.
func readManifest(content *[]byte) (skill api.Skill, _ error) {
	text, isText := Text(*content)
	if !isText {
		return skill, api.Invalid("%s is not UTF-8 text. Save it as that.", Manifest)
	}
	text = strings.TrimLeft(text, " \t\n")
	*content = []byte(text)
	match := frontMatter.FindStringSubmatch(text[:min(len(text), maxFrontMatter)])
	if match == nil {
		return skill, api.Invalid("%s must start with a name and a description, as up to %d KiB of YAML between two lines of ---.", Manifest, maxFrontMatter>>10)
	}
	var front struct {
		Name        string `yaml:"name"`
		Description string `yaml:"description"`
	}
	// The first line is kept, so that an error's line number is the file's.
	if err := yaml.Unmarshal([]byte("\n"+match[1]), &front); err != nil {
		return skill, api.Invalid("The front matter of %s can't be read (%.200v). Quote any text that holds a colon.", Manifest, err)
	}
	skill.Name, skill.Description = front.Name, api.Clean(strings.TrimSpace(front.Description))
	switch {
	case !skillName.MatchString(skill.Name) || len(skill.Name) > maxName:
		return skill, api.Invalid("The name in %s is %.80q. Use up to %d lower-case letters, digits and single dashes.", Manifest, skill.Name, maxName)
	case skill.Description == "" || utf8.RuneCountInString(skill.Description) > maxDescription:
		return skill, api.Invalid("%s needs a description of up to %d characters, which tells an agent when to use the skill.", Manifest, maxDescription)
	}
	return skill, nil
}

// Text reads UTF-8, or UTF-16 with a byte order mark, with any line ends. It reports whether the content is such.
func Text(content []byte) (string, bool) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	text := api.UnixLines(string(decoded))
	return text, err == nil && api.Clean(text) == text
}
