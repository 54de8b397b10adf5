package item

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// Event is one entry in the ledger. Its change holds values, not commands, so
// an old thread folds to the same row whatever the rules have become.
type Event struct {
	Seq    int64
	Type   api.EventType
	Actor  api.Actor
	At     time.Time
	Change json.RawMessage // the new value of each field that changed
	Was    json.RawMessage // their old values, if a person can undo it
	Text   string          // words for the thread that changed no field
	Answer string          // the id of the answer given

	Item *Item // the item after the event; nil in an event that was read back
}

// Fold rebuilds an item from its events.
func Fold(events []Event) (*Item, error) {
	it := &Item{}
	for _, event := range events {
		var err error
		if it, err = it.with(event.Change); err != nil {
			return nil, fmt.Errorf("fold event %d: %w", event.Seq, err)
		}
		it.Seq, it.UpdatedAt = event.Seq, event.At
	}
	return it, nil
}

// fieldNames holds the JSON name of each field of Item, by its index.
var fieldNames = func() (names []string) {
	for field := range reflect.TypeFor[Item]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}()

// field gives the field with a JSON name.
func (it *Item) field(name string) reflect.Value {
	return reflect.ValueOf(it).Elem().Field(slices.Index(fieldNames, name))
}

// differing names the fields in which two items differ.
func differing(a, b *Item) (names []string) {
	left, right := reflect.ValueOf(a).Elem(), reflect.ValueOf(b).Elem()
	for i, name := range fieldNames {
		if !same(left.Field(i), right.Field(i)) {
			names = append(names, name)
		}
	}
	return names
}

func same(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice:
		return a.IsNil() && b.IsNil() || reflect.DeepEqual(a.Addr().Interface(), b.Addr().Interface())
	case reflect.String:
		return a.String() == b.String()
	default:
		return a.Equal(b)
	}
}

// pick encodes the named fields as a JSON object.
func (it *Item) pick(names []string) json.RawMessage {
	values := make(map[string]any, len(names))
	for _, name := range names {
		values[name] = it.field(name).Interface()
	}
	return encode(values)
}

// with gives a copy of the item in which each field named in change is replaced whole.
func (it *Item) with(change json.RawMessage) (*Item, error) {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(change, &values); err != nil {
		return nil, fmt.Errorf("decode change: %w", err)
	}
	changed := *it
	for name, value := range values {
		if !slices.Contains(fieldNames, name) {
			continue // written by a newer replica
		}
		field := changed.field(name)
		field.SetZero()
		if err := json.Unmarshal(value, field.Addr().Interface()); err != nil {
			return nil, fmt.Errorf("decode %s: %w", name, err)
		}
	}
	return &changed, nil
}
