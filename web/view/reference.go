package view

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/intray/intray/server/route"
)

// apiTopics groups the calls by the first word of their paths.
func apiTopics(document *huma.OpenAPI) map[string][]*huma.Operation {
	topics := map[string][]*huma.Operation{}
	for _, name := range slices.Sorted(maps.Keys(document.Paths)) {
		topic, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(name, route.Workspace), "/"), "/")
		topic = cmp.Or(topic, "workspaces")
		calls := document.Paths[name]
		for _, call := range []*huma.Operation{calls.Get, calls.Post, calls.Put, calls.Patch, calls.Delete} {
			if call != nil {
				topics[topic] = append(topics[topic], call)
			}
		}
	}
	return topics
}

// apiField is a parameter, or a property of an object.
type apiField struct {
	name, place, about string
	required           bool
	schema             *huma.Schema
}

func apiParameters(call *huma.Operation) (fields []apiField) {
	for _, param := range call.Parameters {
		fields = append(fields, apiField{param.Name, param.In, param.Description, param.Required, param.Schema})
	}
	return fields
}

// apiProperties lists the required ones first.
func apiProperties(object *huma.Schema) []apiField {
	var required, optional []apiField
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		schema := object.Properties[name]
		field := apiField{name: name, about: schema.Description, required: slices.Contains(object.Required, name), schema: schema}
		if field.required {
			required = append(required, field)
		} else {
			optional = append(optional, field)
		}
	}
	return append(required, optional...)
}

// notes words what a field's schema asks of a value.
func (f apiField) notes() string {
	var notes []string
	if f.about != "" {
		notes = append(notes, f.about)
	}
	if f.schema.Enum != nil {
		values := make([]string, len(f.schema.Enum))
		for i, value := range f.schema.Enum {
			values[i] = fmt.Sprint(value)
		}
		notes = append(notes, "One of: "+strings.Join(values, ", ")+".")
	}
	return strings.Join(slices.Concat(notes,
		apiBound("At least %.0f.", f.schema.Minimum), apiBound("At most %.0f.", f.schema.Maximum),
		apiBound("Up to %d characters.", f.schema.MaxLength), apiBound("Up to %d entries.", f.schema.MaxItems),
	), " ")
}

func apiBound[Number any](format string, bound *Number) []string {
	if bound == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, *bound)}
}

func apiTypeName(schema *huma.Schema) string { return path.Base(schema.Ref) }

func apiNames[Value any](byName map[string]Value) []string { return slices.Sorted(maps.Keys(byName)) }
