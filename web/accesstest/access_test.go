package accesstest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var groups = strings.NewReplacer(
	"anybody", strings.Join(credentialNames, " "),
	"readers", "owner admin member viewer agent session",
	"people", "owner admin member viewer",
	"members", "owner admin member",
	"admins", "owner admin",
	"workers", "worker other-worker",
)

type row struct {
	method, path, body string
	tool               string
	who                []string
}

func readRows(t *testing.T) (rows []row) {
	for _, name := range must(filepath.Glob("testdata/*.txt")) {
		for line := range strings.Lines(string(must(os.ReadFile(name)))) {
			if strings.TrimSpace(line) == "" {
				continue
			}
			cells := strings.SplitN(strings.TrimSpace(line)+" | ", " | ", 4)
			r := row{who: strings.Fields(groups.Replace(cells[1])), body: cells[2]}
			if r.method, r.path, _ = strings.Cut(cells[0], " "); r.method == "TOOL" {
				r.tool, r.method, r.path = r.path, http.MethodPost, "API/mcp"
				r.body = fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, r.tool, r.body)
			}
			r.path = strings.NewReplacer("API", "/api/v1/w/{workspace}", "PAGE", "/w/{workspace}").Replace(r.path)
			rows = append(rows, r)
		}
	}
	require.NotEmpty(t, rows)
	return rows
}

func (n *tenant) send(c credential, method, path, body string) (status int, reply string) {
	request := must(http.NewRequestWithContext(n.t.Context(), method, n.URL+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if strings.HasSuffix(path, "/mcp") {
		request.Header.Set("Accept", "application/json, text/event-stream")
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if c.cookie != "" {
		request.AddCookie(&http.Cookie{Name: auth.CookieName, Value: c.cookie})
	}
	response, err := n.Owner.HTTP.Transport.RoundTrip(request)
	require.NoError(n.t, err)
	defer response.Body.Close()
	if response.Header.Get("Content-Type") == "text/event-stream" {
		return response.StatusCode, ""
	}
	reply = string(must(io.ReadAll(response.Body)))
	// A tool's refusal comes as a result.
	switch {
	case !strings.Contains(reply, `"isError":true`):
		return response.StatusCode, reply
	case strings.Contains(reply, "This workspace has no"):
		return http.StatusNotFound, reply
	default:
		return http.StatusForbidden, reply
	}
}

// expect gives the statuses that a call in the credential's own workspace may have.
func (r row) expect(c credential) []int {
	isPage, public := !strings.HasPrefix(r.path, "/api/"), slices.Contains(r.who, "stranger")
	switch {
	case slices.Contains(r.who, "nobody"):
		return []int{401, 404, 410, 429}
	case !public && (c.name == "stranger" || isPage && c.cookie == ""):
		return []int{401}
	case slices.Contains(r.who, c.name):
		return []int{200, 201, 202, 204, 303, 409} // 409 comes after the permission check
	default:
		return []int{403}
	}
}

func TestEveryCallAgainstEveryCredentialAtHomeAndAbroad(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{Mount: web.Mount, Lease: time.Hour})
	home, abroad := newTenant(t, s), newTenant(t, s)
	for _, r := range readRows(t) {
		for i := range home.credentials {
			c := home.credentials[i]
			check := func(where, path, body string, want []int) int {
				status, reply := home.send(c, r.method, path, body)
				about := fmt.Sprintf("%s (cookie: %t) %s: %s %s %s\n%.200s", c.name, c.cookie != "", where, r.method, r.path, r.body, reply)
				assert.Contains(t, want, status, about)
				if !strings.Contains(path+body, abroad.slug) {
					assert.NotContains(t, reply, abroad.slug, about)
				}
				return status
			}
			want := r.expect(c)
			if strings.Contains(r.path, "{workspace}") {
				unknown := []int{404}
				if want[0] == http.StatusUnauthorized {
					unknown = want
				}
				check("in a foreign workspace", abroad.fill(r.path), abroad.fill(r.body), unknown)
			}
			// The tenant's own workspace, with the other's things.
			path := strings.Replace(r.path, "{workspace}", home.slug, 1)
			if want[0] == http.StatusOK && namesAThing(path+r.body) {
				refusals := []int{404}
				if r.tool != "" {
					refusals = append(refusals, 403)
				}
				check("on a foreign thing", abroad.fill(path), abroad.fill(r.body), refusals)
			}
			if check("at home", home.fill(r.path), home.fill(r.body), want) < 400 && slices.Contains(r.who, "!") {
				home = newTenant(t, s)
			}
		}
	}
}

func namesAThing(text string) bool {
	return slices.ContainsFunc(placeholder.FindAllString(text, -1), func(name string) bool {
		return !slices.Contains([]string{"{workspace}", "{fresh}", "{commit}", "{hash}"}, name)
	})
}

func TestEveryRouteAndToolHasARow(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{Mount: web.Mount})
	tested := map[string]bool{}
	for _, r := range readRows(t) {
		matched := s.Echo.NewContext(nil, nil)
		path, _, _ := strings.Cut(r.path, "?")
		s.Echo.Router().Find(r.method, path, matched)
		tested[r.method+" "+matched.Path()], tested["TOOL "+r.tool] = true, true
	}
	for _, route := range s.Echo.Routes() {
		// HEAD runs the same handler as GET.
		if route.Method != echo.RouteNotFound && route.Method != http.MethodHead {
			assert.True(t, tested[route.Method+" "+route.Path], "%s %s needs a row in testdata", route.Method, route.Path)
		}
	}

	n := newTenant(t, s)
	_, reply := n.send(credential{token: n.claim.Token}, http.MethodPost, n.fill("/api/v1/w/{workspace}/mcp"), `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
	var list struct {
		Result struct{ Tools []struct{ Name string } }
	}
	require.NoError(t, json.Unmarshal([]byte(reply), &list))
	require.NotEmpty(t, list.Result.Tools)
	for _, tool := range list.Result.Tools {
		assert.True(t, tested["TOOL "+tool.Name], "the tool %s needs a row in testdata", tool.Name)
	}
}
