package item

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/intray/intray/server/api"
)

// Redacted stands where text was removed.
const Redacted = "[redacted]"

// MinSecret is the length from which a text is removed also where it is part of another.
const MinSecret = 8

// Secrets is texts to remove.
type Secrets []string

// From removes the secrets from a text. One that was clipped may end in part of a secret, and then goes whole.
func (s Secrets) From(text string) string {
	for _, secret := range s {
		switch {
		case text == secret, len(secret) >= MinSecret && api.Clipped(text) && strings.Contains(text, secret[:MinSecret]):
			return Redacted
		case len(secret) >= MinSecret:
			text = strings.ReplaceAll(text, secret, Redacted)
		}
	}
	return text
}

// wordFields names the JSON fields that hold people's and agents' words, at any depth.
var wordFields = []string{"title", "body", "note", "result", "text", "action", "prefix", "key"}

// FromJSON removes the secrets from the words in a JSON value. Summaries go
// whole, since one may hold a part of a secret, or hold it without its Markdown.
func (s Secrets) FromJSON(data []byte) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, fmt.Errorf("decode what is to be redacted: %w", err)
	}
	return encode(s.walk("", value)), nil
}

func (s Secrets) walk(name string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		for field, inner := range value {
			if _, isOption := value["recommended"]; !isOption || field != "action" {
				value[field] = s.walk(field, inner)
			}
		}
	case []any:
		for i, inner := range value {
			value[i] = s.walk(name, inner)
		}
	case string:
		if name == "summary" && value != "" {
			return Redacted
		}
		if slices.Contains(wordFields, name) {
			return s.From(value)
		}
	}
	return value
}

// Redact removes secrets from an item. Its caller rewrites the item's earlier events to match.
func (b *Board) Redact(actor api.Actor, id string, secrets Secrets) error {
	return b.play(actor, func(m *move) error {
		old := m.get(id)
		state, err := secrets.FromJSON(encode(old))
		if err != nil {
			return err
		}
		it, err := Decode(state)
		if err != nil {
			return err
		}
		it.Summary = it.summary()
		m.begin(old, it, api.EventRedacted).restated = []string{"summary"}
		return nil
	})
}
