package view

import (
	"bytes"
	"encoding/json"
	"strings"
)

// readablePayload indents JSON, unless it has so many brackets that the indents could dwarf it.
func readablePayload(payload string) string {
	const mostBrackets = 300
	var indented bytes.Buffer
	if len(payload) > 128<<10 || strings.Count(payload, "{")+strings.Count(payload, "[") > mostBrackets ||
		json.Indent(&indented, []byte(payload), "", "  ") != nil {
		return payload
	}
	return indented.String()
}
