package source

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/intray/intray/server/api"
)

// A template is text with placeholders such as {{issue.title | "Untitled"}}. It
// has no loops and no calls, its output stops at the size of an item's body, and
// once it has done maxWork its remaining placeholders are empty.
const (
	maxTemplate = 8 << 10              // bytes
	maxNames    = 100                  // in all of a template's paths
	maxWork     = 16 * api.MaxDelivery // bytes looked through
	visitCost   = 256                  // what each value counts for, on top of its bytes
)

const choiceSyntax = `"[^"\n]*"|\.?(?:[\pL\pN_@$:/\[\]-]+|\*)(?:\.(?:[\pL\pN_@$:/\[\]-]+|\*))*`

var (
	choice      = regexp.MustCompile(choiceSyntax)
	placeholder = regexp.MustCompile(`\{\{ *(?:` + choiceSyntax + `)(?: *\| *(?:` + choiceSyntax + `))* *\}\}`)
)

// CheckTemplate tidies a template in place, and refuses one that can't be used.
func CheckTemplate(name string, template *string) error {
	if len(*template) > maxTemplate {
		return api.Invalid("The %s template is over the limit of %d KiB. Shorten it.", name, maxTemplate>>10)
	}
	*template = strings.TrimSpace(api.UnixLines(api.Clean(*template)))
	if _, rest, stray := strings.Cut(placeholder.ReplaceAllString(*template, " "), "{{"); stray {
		return api.Invalid(`The %s template can't be read at %.30q. Write a placeholder like {{issue.title}} or {{title | subject | "Untitled"}}.`, name, "{{"+rest)
	}
	names := 0
	for _, one := range placeholder.FindAllString(*template, -1) {
		names += 1 + strings.Count(one, ".") + strings.Count(one, "|")
	}
	if names > maxNames {
		return api.Invalid("The %s template has %d names in its placeholders, and the limit is %d.", name, names, maxNames)
	}
	return nil
}

// renderFirst gives the text of the first template that has any.
func (p Payload) renderFirst(templates ...string) string {
	for _, template := range templates {
		if text := p.render(template); text != "" {
			return text
		}
	}
	return ""
}

// render fills a template in. A line whose placeholders are all empty is left out.
func (p Payload) render(template string) string {
	var text strings.Builder
	search := search{root: p.root}
	room := api.MaxText + 1 // one too many, so that the text is marked as clipped
	for line := range strings.Lines(template) {
		before := room
		filled := placeholder.ReplaceAllStringFunc(line, func(one string) string {
			value := search.choose(one)
			value = value[:min(len(value), room)]
			room -= len(value)
			return value
		})
		if room < before || !placeholder.MatchString(line) {
			text.WriteString(filled)
		}
	}
	return strings.TrimSpace(api.UnixLines(clip(text.String())))
}

// search is one template's way through a payload.
type search struct {
	root gjson.Result
	work int
}

// choose gives the first of a placeholder's choices that is not empty.
func (s *search) choose(placeholder string) string {
	for _, one := range choice.FindAllString(placeholder, -1) {
		if strings.HasPrefix(one, `"`) {
			return strings.Trim(one, `"`)
		}
		var found strings.Builder
		if s.collect(&found, s.root, strings.Split(strings.TrimPrefix(one, "."), ".")); found.Len() > 0 {
			return found.String()
		}
	}
	return ""
}

// collect lists the values at a path. It takes one name at a time, so that none of gjson's query language is in reach.
func (s *search) collect(found *strings.Builder, at gjson.Result, path []string) {
	switch s.work += len(at.Raw) + visitCost; {
	case s.work > maxWork:
	case len(path) == 0:
		if value := textOf(at); strings.TrimSpace(value) != "" {
			if found.Len() > 0 {
				found.WriteString(", ")
			}
			found.WriteString(value)
		}
	case at.Type != gjson.JSON:
	case path[0] == "*":
		at.ForEach(func(_, each gjson.Result) bool {
			s.collect(found, each, path[1:])
			return found.Len() <= api.MaxText && s.work <= maxWork
		})
	default:
		s.collect(found, child(at, path[0]), path[1:])
	}
}

// child prefers the name as it is written to the same in another case.
func child(parent gjson.Result, name string) gjson.Result {
	found := parent.Get(gjson.Escape(name))
	if !found.Exists() && parent.IsObject() {
		parent.ForEach(func(key, value gjson.Result) bool {
			if strings.EqualFold(key.Str, name) {
				found = value
			}
			return !found.Exists()
		})
	}
	return found
}

// textOf keeps a number as it was written: an id may be too long for a float.
func textOf(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.String()
}
