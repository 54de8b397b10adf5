package connect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// findTable gives the table at a key, or nil.
func findTable(text string, key []string) (table map[string]any, err error) {
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, fmt.Errorf("it is not TOML: %w", err)
	}
	for _, name := range key {
		table, _ = table[name].(map[string]any)
	}
	return table, nil
}

// appendTable adds a table to the end of a file, where it changes the meaning of no other line.
func appendTable(f *file, key []string, table any) error {
	body, err := toml.Marshal(table)
	if err != nil {
		return err
	}
	added := fmt.Sprintf("[%s]\n%s", strings.Join(key, "."), body)
	if f.text != "" {
		added, f.origin.Unended = "\n"+added, !strings.HasSuffix(f.text, "\n")
	}
	f.text += strings.ReplaceAll(added, "\n", f.newline())
	if _, err := findTable(f.text, key); err != nil {
		return fmt.Errorf("its %s can't be added to: write each entry as a table, [%[1]s.NAME]", key[0])
	}
	return nil
}

// removeTable takes out the lines that define a table or anything in it, and the
// line end that appendTable put first. Comments on lines of their own stay.
func removeTable(f *file, key []string) error {
	var (
		parser unstable.Parser
		table  []string
		kept   string
		read   int
	)
	for parser.Reset([]byte(f.text)); parser.NextExpression(); {
		expression := parser.Expression()
		name, first := keyOf(expression)
		span := expression.Raw
		if expression.Kind == unstable.KeyValue {
			name = slices.Concat(table, name)
		} else {
			table, span = name, first
		}
		if len(name) < len(key) || !slices.Equal(name[:len(key)], key) {
			continue
		}
		start := strings.LastIndexByte(f.text[:span.Offset], '\n') + 1
		kept += f.text[read:start]
		if expression.Kind != unstable.KeyValue && strings.HasSuffix(kept, f.newline()+f.newline()) {
			kept = strings.TrimSuffix(kept, f.newline())
		}
		_, rest, _ := strings.Cut(f.text[span.Offset+span.Length:], "\n")
		read = len(f.text) - len(rest)
	}
	if f.origin.Unended && read == len(f.text) {
		kept = strings.TrimSuffix(kept, f.newline())
	}
	f.text = kept + f.text[read:]
	if left, err := findTable(f.text, key); left != nil || err != nil {
		return fmt.Errorf("its %s is not a table of its own any more: take it out by hand", strings.Join(key, "."))
	}
	return nil
}

// keyOf gives the parts of an expression's key, and where the first is.
func keyOf(expression *unstable.Node) (name []string, first unstable.Range) {
	for parts := expression.Key(); parts.Next(); {
		if name = append(name, string(parts.Node().Data)); len(name) == 1 {
			first = parts.Node().Raw
		}
	}
	return name, first
}
