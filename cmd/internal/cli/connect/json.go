package connect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const blankFile = "file"

var firstIndent = regexp.MustCompile(`\n([ \t]+)\S`)

// document is a JSON file's syntax tree, in which removing what was added gives back the same bytes.
// A pointer, such as "/hooks/Stop", names a value in it.
type document struct {
	*file
	root            hujson.Value
	newline, indent string
}

// editJSON runs an edit on a file that holds a JSON object, or nothing.
func editJSON(f *file, edit func(*document) error) (err error) {
	d, text := &document{file: f, newline: f.newline(), indent: "  "}, f.text
	if strings.TrimSpace(text) == "" {
		f.origin.Empty[blankFile], text = text, "{}"+d.newline
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), err)
		}
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if d.root, err = hujson.Parse([]byte(text)); err != nil || d.root.Value.Kind() != '{' {
		return errors.New("it is not a JSON object")
	}
	if match := firstIndent.FindStringSubmatch(text); match != nil {
		d.indent = match[1]
	}
	if err := edit(d); err != nil {
		return err
	}
	f.text = d.root.String()
	if blank, was := f.origin.Empty[blankFile]; was && len(d.root.Value.(*hujson.Object).Members) == 0 {
		f.text = blank
	}
	return nil
}

// find gives nil if there is no such value. Of repeated names the last counts, as it does for the CLIs.
func (d *document) find(pointer string) *hujson.Value {
	if pointer == "/" {
		return &d.root
	}
	if parent := d.find(path.Dir(pointer)); parent != nil {
		if object, ok := parent.Value.(*hujson.Object); ok {
			for i, member := range slices.Backward(object.Members) {
				if member.Name.Value.(hujson.Literal).String() == path.Base(pointer) {
					return &object.Members[i].Value
				}
			}
		}
	}
	return nil
}

// set adds a member that is not there, and the objects that lead to it.
func (d *document) set(pointer string, value any) error {
	at := path.Dir(pointer)
	object, err := open[*hujson.Object](d, at, struct{}{}, "an object")
	if err != nil {
		return err
	}
	added, err := d.layOut(at, value, len(object.Members), &object.AfterExtra)
	name := hujson.Value{BeforeExtra: added.BeforeExtra, Value: hujson.String(path.Base(pointer))}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: added.Value}})
	return err
}

// push adds to the end of an array, which it makes if need be.
func (d *document) push(pointer string, value any) error {
	array, err := open[*hujson.Array](d, pointer, []any{}, "a list")
	if err != nil {
		return err
	}
	added, err := d.layOut(pointer, value, len(array.Elements), &array.AfterExtra)
	array.Elements = append(array.Elements, added)
	return err
}

// open gives an object or an array to add to. It remembers one that the person had left empty.
func open[Container hujson.ValueTrimmed](d *document, pointer string, empty any, kind string) (container Container, err error) {
	if found := d.find(pointer); found == nil {
		if err := d.set(pointer, empty); err != nil {
			return container, err
		}
	} else if inside, isEmpty := hollow(found); isEmpty {
		d.origin.Empty[pointer] = string(*inside)
	}
	container, ok := d.find(pointer).Value.(Container)
	if !ok {
		return container, fmt.Errorf("its %s is not %s", strings.ReplaceAll(pointer[1:], "/", "."), kind)
	}
	return container, nil
}

// layOut indents a value for the container at a pointer. A first one also moves the closing bracket to its own line.
func (d *document) layOut(pointer string, value any, siblings int, closing *hujson.Extra) (hujson.Value, error) {
	margin := strings.Repeat(d.indent, strings.Count(strings.TrimSuffix(pointer, "/"), "/"))
	if siblings == 0 {
		*closing = hujson.Extra(d.newline + margin)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin+d.indent, d.indent)
	encodeErr := encoder.Encode(value)
	laid, err := hujson.Parse([]byte(strings.ReplaceAll("\n"+margin+d.indent+strings.TrimSpace(text.String()), "\n", d.newline)))
	return laid, cmp.Or(encodeErr, err)
}

// unset removes a member that is there, and then whatever that leaves empty.
func (d *document) unset(pointer string) {
	d.find(pointer).Value = nil
	object := d.find(path.Dir(pointer)).Value.(*hujson.Object)
	object.Members = slices.DeleteFunc(object.Members, func(member hujson.ObjectMember) bool { return member.Value.Value == nil })
	if len(object.Members) > 0 {
		object.Members[len(object.Members)-1].Value.AfterExtra = nil // or it would get a comma
	}
	d.prune(path.Dir(pointer))
}

// prune removes a container that has become empty, unless the person had it so.
func (d *document) prune(pointer string) {
	inside, isEmpty := hollow(d.find(pointer))
	if was, theirs := d.origin.Empty[pointer]; isEmpty && (theirs || pointer == "/") {
		*inside = hujson.Extra(was)
	} else if isEmpty {
		d.unset(pointer)
	}
}

// hollow reports whether a value is an empty object or array, and gives the white space inside it.
func hollow(value *hujson.Value) (*hujson.Extra, bool) {
	switch container := value.Value.(type) {
	case *hujson.Object:
		return &container.AfterExtra, len(container.Members) == 0
	case *hujson.Array:
		return &container.AfterExtra, len(container.Elements) == 0
	}
	return nil, false
}

// drop removes some elements of a value, if it is an array, and reports whether there were any.
func drop(value *hujson.Value, unwanted func(hujson.Value) bool) bool {
	if value == nil {
		return false
	}
	array, ok := value.Value.(*hujson.Array)
	if !ok {
		return false
	}
	before := len(array.Elements)
	if array.Elements = slices.DeleteFunc(array.Elements, unwanted); len(array.Elements) > 0 {
		array.Elements[len(array.Elements)-1].AfterExtra = nil // or it would get a comma
	}
	return len(array.Elements) < before
}

// stringAt gives the string at a pointer below a value, or "".
func stringAt(value *hujson.Value, pointer string) (text string) {
	if found := value.Find(pointer); found != nil {
		_ = json.Unmarshal(found.Pack(), &text) // anything else is no string
	}
	return text
}
