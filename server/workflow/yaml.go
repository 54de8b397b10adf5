package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/intray/intray/server/api"
)

const (
	maxExpanded = 8 * api.MaxWorkflow // bytes, once aliases are replaced by what they name
	nodeWeight  = 16                  // what a value counts for, beyond its text
	maxFaults   = 20
)

// reader takes values out of YAML nodes, and notes the line of each that is
// wrong. Every scalar is read as it is written, so yes, no and 1.0 stay text.
type reader struct{ faults []fault }

type fault struct {
	line int
	text string
}

func (r *reader) fail(at *yaml.Node, format string, args ...any) {
	r.faults = append(r.faults, fault{at.Line, fmt.Sprintf(format, args...)})
}

// refusal gives the faults, one to a line, or nil.
func (r *reader) refusal() error {
	if r.faults == nil {
		return nil
	}
	slices.SortStableFunc(r.faults, func(a, b fault) int { return cmp.Compare(a.line, b.line) })
	var lines []string
	for _, f := range slices.Compact(r.faults) {
		lines = append(lines, fmt.Sprintf("Line %d: %s", f.line, f.text))
	}
	if len(lines) > maxFaults {
		lines = append(lines[:maxFaults], fmt.Sprintf("And %d more.", len(lines)-maxFaults))
	}
	return api.Invalid("%s", strings.Join(lines, "\n"))
}

// document gives the top node of the source's one document.
func document(source string) (*yaml.Node, error) {
	if len(source) > api.MaxWorkflow {
		return nil, api.Invalid("The workflow is %d bytes, and the limit is %d KiB. Move long prompts into its agents' instructions.", len(source), api.MaxWorkflow>>10)
	}
	if strings.HasPrefix(strings.TrimSpace(source), "```") {
		return nil, api.Invalid("The workflow is inside a Markdown fence. Remove the lines of backticks around it.")
	}
	var top *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(source)); ; {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF) && top == nil:
			return nil, api.Invalid("The workflow is empty. Write its steps under steps:.")
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			cause := strings.Replace(strings.TrimPrefix(err.Error(), "yaml: "), "line ", "Line ", 1)
			return nil, api.Invalid("%.300s. This is not valid YAML: use plain spaces, not tabs or no-break spaces, and quote text that holds a colon.", cause)
		case isEmpty(doc.Content[0]):
		case top != nil:
			return nil, api.Invalid("Line %d: a second document starts here. Save each workflow by itself.", doc.Line)
		case !fits(&doc, new(maxExpanded)):
			return nil, api.Invalid("The workflow is over %d KiB once its aliases are expanded. Use fewer.", maxExpanded>>10)
		default:
			top = doc.Content[0]
		}
	}
}

// fits takes a node's expanded size out of room, and gives up when none is left. So it also ends on an alias of itself.
func fits(node *yaml.Node, room *int) bool {
	node = resolved(node)
	*room -= nodeWeight + len(node.Value)
	return *room >= 0 && !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !fits(child, room) })
}

func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

func isEmpty(node *yaml.Node) bool { return node.Tag == "!!null" && node.Value == "" }

// entry is a key and its value.
type entry struct {
	name       string
	key, value *yaml.Node
}

// entries reads a mapping in order. Its own keys outrank those that << merges in.
func (r *reader) entries(node *yaml.Node, want string) (all []entry) {
	if node = resolved(node); node.Kind != yaml.MappingNode && !isEmpty(node) {
		r.fail(node, "expected %s.", want)
		return nil
	}
	var merged []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" {
			for _, other := range r.list(pair[1]) {
				merged = append(merged, r.entries(other, want)...)
			}
		} else if name := r.text(pair[0]); seen[name] {
			r.fail(pair[0], "%.64q is here twice. Remove or rename one.", name)
		} else {
			seen[name], all = true, append(all, entry{name, pair[0], pair[1]})
		}
	}
	for _, e := range merged {
		if !seen[e.name] {
			seen[e.name], all = true, append(all, e)
		}
	}
	return all
}

// list reads a sequence, or one value in place of it.
func (r *reader) list(node *yaml.Node) []*yaml.Node {
	if node = resolved(node); node.Kind == yaml.SequenceNode || isEmpty(node) {
		return node.Content
	}
	return []*yaml.Node{node}
}

func (r *reader) text(node *yaml.Node) string {
	if node = resolved(node); node.Kind != yaml.ScalarNode {
		r.fail(node, "expected text. Quote it if it holds a colon or starts with a bracket.")
	}
	return strings.TrimSpace(api.Clean(node.Value))
}

// words reads text that is one line, however it is spaced.
func (r *reader) words(node *yaml.Node) string {
	return api.OneLine(r.text(node))
}
