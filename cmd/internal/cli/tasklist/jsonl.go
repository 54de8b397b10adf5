package tasklist

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var opensJSON = regexp.MustCompile(`\A\s*(?:\[\s*)?\{\s*"`)

// readJSONL reads an object a line, whose fields are as a table's columns.
func readJSONL(found *entries, text string) error {
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		return errors.New("it is a JSON array, and JSON Lines has an object a line: convert it with jq -c '.[]'")
	}
	table, n := table{found, map[string]bool{}}, 0
	for line := range strings.Lines(text) {
		if n++; strings.TrimSpace(line) == "" {
			continue
		}
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			return fmt.Errorf("line %d is not one whole JSON object (%w): write an object a line, as jq -c does", n, err)
		}
		one := row{}
		for field, value := range object {
			name := columnName(field)
			if one[name] = jsonCells(value); one[name] == nil && isKnown(name) && !isDetail(name) {
				return fmt.Errorf("line %d: its %s must be a string", n, field)
			}
		}
		if err := table.add(n, one); err != nil {
			return err
		}
	}
	table.noteUnread()
	return nil
}

// jsonCells gives a plain value, or a list of strings, as text. Anything deeper is nil.
func jsonCells(value json.RawMessage) (cells []string) {
	var text string
	switch {
	case json.Unmarshal(value, &text) == nil:
		return []string{text}
	case value[0] != '[' && value[0] != '{':
		return []string{string(value)}
	case json.Unmarshal(value, &cells) == nil:
		return cells
	}
	return nil
}
