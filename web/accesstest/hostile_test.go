package accesstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

// undescribed are the query parameters that OpenAPI doesn't list, by how their row's path ends.
var undescribed = map[string]string{
	"/stream": "after", "/usage": "days", "/{skill}": "file", "/done": "cursor project scope", "/all": "cursor", "/account": "w",
	"/memory": "cursor project state q", "/decisions": "cursor project q", "/text/body": "seq", "/schedules/new": "workflow agent",
	"/audit": "cursor", "/items/{task}": "cursor session diff file since", "/log": "cursor after", "/login": "name", "/hooks/new": "agent source",
	"/runs": "run cursor", "/oidc/start": "next", "/oidc/callback": "state code", "/checkpoint": "base",
}

var (
	form      = regexp.MustCompile(`(?s)<form[^>]* action="([^"?]*).*?</form>`)
	formField = regexp.MustCompile(` name="(\w+)"`)
)

// walk tries hostile input on one row's call after another, as somebody who may make it.
type walk struct {
	*tenant
	row
	caller credential
	filled string // the row's path, with things that are still there
	tried  int
}

func TestNoInputGivesA500(t *testing.T) {
	t.Parallel()
	slack := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(slack.Close)
	options := servertest.Options{Mount: web.Mount, Lease: time.Hour}
	options.Notifications.Notify.SlackAPI = slack.URL
	w, rows := walk{tenant: newTenant(t, servertest.Start(t, options))}, readRows(t)
	described, fields, seen := w.describe(), w.formFields(rows), map[string]bool{}
	for _, w.row = range rows {
		if seen[w.method+w.path+w.tool] {
			continue
		}
		seen[w.method+w.path+w.tool] = true
		w.prepare()
		op := described.operation(w.row)
		w.paths()
		w.queries(op.queries())
		switch {
		case op.RequestBody != nil:
			w.jsonBodies(described, op.RequestBody.Content["application/json"].Schema)
		case w.method != http.MethodGet:
			for _, body := range append(vary(w.body, fields[w.route(w.filled)]), "a=%zz;\x00\xff") {
				w.try(w.filled, body)
			}
		}
		if w.method != http.MethodGet && w.body != "" {
			w.readBack(rows)
			w.tenant = newTenant(t, w.Server) // one of those bodies may have changed anything
		}
	}
	t.Log(w.tried, "requests")
}

// formFields gives the fields of the forms that the pages show, by the route that takes them.
func (w *walk) formFields(rows []row) map[string][]string {
	fields := map[string][]string{}
	for _, w.row = range rows {
		if w.method != http.MethodGet || strings.HasPrefix(w.path, "/api/") {
			continue
		}
		w.prepare()
		_, page := w.send(w.caller, w.method, w.filled, "")
		for _, found := range form.FindAllStringSubmatch(page, -1) {
			for _, field := range formField.FindAllStringSubmatch(found[0], -1) {
				fields[w.route(found[1])] = append(fields[w.route(found[1])], field[1])
			}
		}
	}
	require.NotEmpty(w.t, fields)
	return fields
}

func (w *walk) route(address string) string {
	matched := w.Echo.NewContext(nil, nil)
	w.Echo.Router().Find(http.MethodPost, must(url.Parse(address)).Path, matched)
	return matched.Path()
}

// prepare makes the row's things, and takes the strongest credential that it allows.
func (w *walk) prepare() {
	w.filled = w.fill(w.path)
	for _, name := range []string{"owner", "session", "agent", "worker"} {
		for _, w.caller = range w.credentials {
			if w.caller.name == name && (slices.Contains(w.who, name) || w.who[0] == "nobody") && (w.caller.cookie == "") == strings.HasPrefix(w.path, "/api/") {
				return
			}
		}
	}
	require.Fail(w.t, "Nobody may call "+w.path)
}

// try sends one request. A tool's failure comes as a result, so is known by its words.
func (w *walk) try(path, body string) {
	w.tried++
	status, reply := w.send(w.caller, w.method, path, w.fill(body))
	assert.False(w.t, status >= 500 || strings.Contains(reply, "The server failed"), "%s %.200s %s %+.300q\n%.200s", w.method, path, w.tool, body, reply)
	if w.who[0] != "nobody" && !slices.Contains(w.who, "stranger") {
		assert.NotEqual(w.t, http.StatusUnauthorized, status, "%s %.200s never reached its handler", w.method, path)
	}
	if status < 400 && w.method != http.MethodGet {
		if slices.Contains(w.who, "!") {
			w.tenant = newTenant(w.t, w.Server)
		}
		w.prepare()
	}
}

// readBack asks for the lists and pages of the kind of thing that has just been written, in case what was stored spoils them.
func (w *walk) readBack(rows []row) {
	kind := func(r row) string {
		_, rest, _ := strings.Cut(r.path, "{workspace}/")
		return strings.Split(rest, "/")[0]
	}
	written := kind(w.row)
	for _, w.row = range rows {
		if w.method == http.MethodGet && written != "" && kind(w.row) == written && strings.Count(w.path, "{") == 1+strings.Count(w.path, "{task}") {
			w.prepare()
			w.try(w.filled, "")
		}
	}
}

func (w *walk) paths() {
	pattern, _, _ := strings.Cut(w.path, "?")
	for i, part := range strings.Split(pattern, "/") {
		varies := placeholder.MatchString(part) || slices.Contains([]string{"made-up", "TOKEN", "body", "active", "app.js"}, part)
		if !varies || part == "{workspace}" && !strings.HasSuffix(pattern, part) {
			continue
		}
		for _, value := range hostileWords {
			address := must(url.Parse(w.filled))
			parts := strings.Split(address.Path, "/")
			if parts[i] = value; part == "{session}" {
				parts[i] = w.claim.Item.ID + "-" + value
			}
			address.Path = strings.Join(parts, "/")
			w.try(address.String(), w.body)
		}
	}
}

func (w *walk) queries(names []string) {
	pattern, _, _ := strings.Cut(w.path, "?")
	for end, more := range undescribed {
		if strings.HasSuffix(pattern, end) {
			names = append(names, strings.Fields(more)...)
		}
	}
	path, query, _ := strings.Cut(w.filled, "?")
	for _, changed := range vary(query, names) {
		w.try(path+"?"+changed, w.body)
	}
}

// vary gives a query or a form with each field in turn made hostile. Of a repeated field, the first counts.
func vary(encoded string, names []string) (varied []string) {
	names = slices.AppendSeq(slices.Clone(names), maps.Keys(must(url.ParseQuery(encoded))))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		for _, value := range hostileWords {
			varied = append(varied, name+"="+url.QueryEscape(value)+"&"+encoded)
		}
	}
	return varied
}

func (w *walk) jsonBodies(d description, body *schema) {
	wrap, usual := "%s", w.body
	if w.tool != "" {
		before, arguments, _ := strings.Cut(w.body, `"arguments": `)
		wrap, usual = before+`"arguments": %s}}`, strings.TrimSuffix(arguments, "}}")
	}
	for _, varied := range slices.Concat(d.vary(body, json.RawMessage(usual), 0), wrongBodies) {
		w.try(w.filled, fmt.Sprintf(wrap, varied))
	}
}
