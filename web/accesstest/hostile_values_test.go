package accesstest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
)

// noise is too long for a key of an index, since it can't be compressed.
var noise = func() (text string) {
	for len(text) < 9000 {
		text += strings.ToLower(rand.Text())
	}
	return text
}()

var (
	// hostileWords go in paths, queries and forms.
	hostileWords = []string{"a\x00\xff\xed\xa0\x80'\\%:*(", noise, "-1", "2147483648", "9223372036854775807"}

	hostileStrings = []string{`"a\u0000\ud800` + "\xff" + `'\\%:*("`, `"` + noise + `"`, `""`}
	hostileTimes   = []string{`"0000-01-01T00:00:00+23:59"`, `"9999-12-31T23:59:59-23:59"`}
	hostileNumbers = []string{"-1", "2147483648", "9223372036854775807", "-9223372036854775808", "1e308", "1.0"}
	wrongBodies    = []string{"", "null", "[]", `"a"`, "1e999", `{"a":`, "\xff\xfe{\x00}\x00", strings.Repeat("[", 20_000)}
)

// schema is as much of JSON Schema as says which values to try.
type schema struct {
	Ref                  string `json:"$ref"`
	Type                 any
	Format               string
	Enum                 []json.RawMessage
	Required             []string
	Properties           map[string]*schema
	Items                *schema
	AdditionalProperties json.RawMessage
}

type payload struct {
	Content map[string]struct{ Schema *schema }
}

type operation struct {
	Parameters  []struct{ Name, In string }
	RequestBody *payload
}

func (op operation) queries() (names []string) {
	for _, parameter := range op.Parameters {
		if parameter.In == "query" {
			names = append(names, parameter.Name)
		}
	}
	return names
}

// description is what the server says of its calls and its tools, so that a new field is tried unasked.
type description struct {
	Paths      map[string]map[string]operation
	Components struct{ Schemas map[string]*schema }
	Result     struct {
		Tools []struct {
			Name        string
			InputSchema *schema
		}
	}
}

func (n *tenant) describe() (d description) {
	_, calls := n.send(credential{}, http.MethodGet, "/openapi.json", "")
	_, tools := n.send(credential{token: n.claim.Token}, http.MethodPost, n.fill("/api/v1/w/{workspace}/mcp"), `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
	must(0, cmp.Or(json.Unmarshal([]byte(calls), &d), json.Unmarshal([]byte(tools), &d)))
	return d
}

func (d description) operation(r row) operation {
	for _, tool := range d.Result.Tools {
		if tool.Name == r.tool {
			return operation{RequestBody: &payload{map[string]struct{ Schema *schema }{"application/json": {tool.InputSchema}}}}
		}
	}
	called, _, _ := strings.Cut(r.path, "?")
	for _, pattern := range slices.Sorted(maps.Keys(d.Paths)) { // which puts names before placeholders
		op, found := d.Paths[pattern][strings.ToLower(r.method)]
		if found && regexp.MustCompile("^/api/v1"+placeholder.ReplaceAllString(pattern, "[^/]+")+"$").MatchString(called) {
			return op
		}
	}
	return operation{}
}

func (d description) resolve(s *schema) (_ *schema, is func(kind string) bool) {
	s = cmp.Or(d.Components.Schemas[path.Base(s.Ref)], s)
	return s, func(kind string) bool { return strings.Contains(fmt.Sprint(s.Type), kind) }
}

// plain gives a value that the schema allows, so that its hostile neighbour gets past the validator.
func (d description) plain(s *schema) json.RawMessage {
	switch s, is := d.resolve(s); {
	case s.Enum != nil:
		return s.Enum[0]
	case s.Format == "date-time":
		return json.RawMessage(`"2030-01-01T00:00:00Z"`)
	case is("string"):
		return json.RawMessage(`"a"`)
	case is("array"):
		return json.RawMessage("[]")
	case is("boolean"):
		return json.RawMessage("true")
	case is("object"):
		fields := map[string]json.RawMessage{}
		for _, name := range s.Required {
			fields[name] = d.plain(s.Properties[name])
		}
		return must(json.Marshal(fields))
	}
	return json.RawMessage("1")
}

// vary gives a usual value with each thing in it, in turn, made hostile.
func (d description) vary(s *schema, usual json.RawMessage, depth int) (varied []string) {
	s, is := d.resolve(s)
	if len(usual) == 0 {
		usual = d.plain(s)
	}
	switch {
	case depth > 6:
	case s.Enum != nil:
		for _, value := range s.Enum {
			varied = append(varied, string(value))
		}
	case s.Format == "date-time":
		return hostileTimes
	case is("string"):
		return hostileStrings
	case is("integer"), is("number"):
		return hostileNumbers
	case is("array"):
		var items []json.RawMessage
		must(0, json.Unmarshal(usual, &items))
		first := append(items, d.plain(s.Items))[0]
		for _, item := range append(d.vary(s.Items, first, depth+1), "null", string(first)+","+string(first)) {
			varied = append(varied, "["+item+"]")
		}
	case is("object"):
		var fields map[string]json.RawMessage
		must(0, json.Unmarshal(usual, &fields))
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			others := maps.Clone(fields)
			others[name] = json.RawMessage(`"HERE"`)
			for _, value := range slices.Concat(d.vary(s.Properties[name], fields[name], depth+1), []string{"null"}) {
				varied = append(varied, strings.Replace(string(must(json.Marshal(others))), `"HERE"`, value, 1))
			}
		}
		if each := new(schema); json.Unmarshal(s.AdditionalProperties, each) == nil {
			for _, name := range hostileStrings {
				varied = append(varied, fmt.Sprintf("{%s: %s}", name, d.plain(each)))
			}
			for _, value := range d.vary(each, nil, depth+1) {
				varied = append(varied, `{"a": `+value+"}")
			}
		}
	}
	return varied
}
