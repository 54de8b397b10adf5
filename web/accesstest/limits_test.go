package accesstest

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/servertest"
	"github.com/intray/intray/web"
)

// raw writes a request as it is given, and reads the reply without waiting for the server to have taken it all.
func (n *tenant) raw(who, call, header string, body io.Reader) (status int, reply string) {
	conn := must(new(net.Dialer).DialContext(n.t.Context(), "tcp", strings.TrimPrefix(n.URL, "http://")))
	defer conn.Close()
	for _, c := range n.credentials {
		if c.name == who {
			header += fmt.Sprintf("\r\nCookie: %s=%s", auth.CookieName, c.cookie)
			break
		}
	}
	if client := n.clients[who]; strings.Contains(call, "API") {
		header += "\r\nAuthorization: Bearer " + client.Token
	}
	call = n.fill(strings.NewReplacer("API", "/api/v1/w/{workspace}", "PAGE", "/w/{workspace}").Replace(call))
	head := call + " HTTP/1.1\r\nHost: test\r\nAccept: application/json, text/event-stream\r\nContent-Type: application/x-www-form-urlencoded\r\n" + header + "\r\n\r\n"
	go io.Copy(conn, io.MultiReader(strings.NewReader(head), body)) //nolint:errcheck // a refusal may cut it short
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(n.t, err, call)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func TestEveryDoorRefusesWhatIsOverItsLimitOrBroken(t *testing.T) {
	t.Parallel()
	n := newTenant(t, servertest.Start(t, servertest.Options{Mount: web.Mount, Lease: time.Hour}))
	filler := strings.Repeat("x", api.MaxCheckpoint+1)
	for _, door := range []struct {
		who, call string
		limit     int
		words     string
	}{
		{"owner", "POST API/items", api.MaxRequest, "20 MiB"},
		{"owner", "PUT API/skills", api.MaxRequest, "20 MiB"},
		{"agent", "POST API/mcp", api.MaxRequest, "20 MiB"},
		{"owner", "PUT API/items/{task}/files?name=a", api.MaxFile, "25 MiB"},
		{"worker", "PUT API/sessions/{session}/checkpoint?commit={commit}", api.MaxCheckpoint, "64 MiB"},
		{"", "POST /hooks/{hook}", api.MaxDelivery, "25 MiB"},
		{"owner", "POST PAGE/agents", 64 << 10, "64 KiB"},
	} {
		over := door.limit + 1
		for _, c := range []struct {
			header, start string
			size, status  int
			words         string
		}{
			{header: fmt.Sprint("Content-Length: ", over, "\r\nExpect: 100-continue"), status: 413, words: door.words},
			{header: "Transfer-Encoding: chunked\r\nConnection: close", start: fmt.Sprintf("%x\r\n", over), size: over, status: 413, words: door.words},
			{header: "Transfer-Encoding: chunked", start: "no size\r\n", words: "whole"},
			{header: "Content-Length: 2\r\nContent-Encoding: gzip", start: "\x1f\x8b", status: 415, words: "Content-Encoding"},
		} {
			body := io.MultiReader(strings.NewReader(c.start), strings.NewReader(filler[:c.size]), strings.NewReader("\r\n0\r\n\r\n"))
			status, reply := n.raw(door.who, door.call, c.header, body)
			assert.True(t, status == c.status || c.status == 0 && status/100 == 4, "%s with %s: %s", door.call, c.header, reply)
			assert.Contains(t, reply, c.words, "%s with %s", door.call, c.header)
		}
	}
}

func TestEachLimitIsNamedAtEachDoor(t *testing.T) {
	t.Parallel()
	n := newTenant(t, servertest.Start(t, servertest.Options{Mount: web.Mount, Lease: time.Hour}))
	x := func(size int) string { return strings.Repeat("x", size+1) }
	list := func(item string, most int) string { return "[" + strings.Repeat(item+",", most) + item + "]" }
	tool := func(name, arguments string) string {
		return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, name, arguments)
	}
	for _, c := range []struct{ who, call, body, words string }{
		{"", "POST API/items", `{"title": "t", "options": ` + list("{}", 100_000) + "}", "100000 JSON values"},
		{"", "POST API/items", strings.Repeat("[", 65), "64 levels"},
		{"", "POST API/items", `{"title": "t", "key": "` + x(api.MaxKey) + `"}`, "300"},
		{"", "POST API/items/{task}/comments", `{"text": "` + x(api.MaxText) + `"}`, "1 MiB"},
		{"", "POST API/agents", `{"name": "a", "instructions": "` + x(api.MaxText) + `"}`, "1 MiB"},
		{"", "POST API/notes", `{"title": "` + x(api.MaxNoteTitle) + `"}`, "120"},
		{"", "POST API/notes", `{"title": "t", "text": "` + x(api.MaxNoteText) + `"}`, "16000"},
		{"", "PUT API/secrets/TOKEN", `{"value": "` + x(api.MaxSecret) + `"}`, "16 KiB"},
		{"", "PUT API/skills", `{"archive": "` + base64.StdEncoding.EncodeToString([]byte(x(api.MaxSkill))) + `"}`, "10 MiB"},
		{"", "POST API/workflows", `{"name": "a", "source": "` + x(api.MaxWorkflow) + `"}`, "32 KiB"},
		{"", "POST API/workflows", `{"name": "a", "source": "` + strings.Repeat("[", api.MaxWorkflow) + `"}`, "depth"},
		{"", "POST API/imports", `{"tasks": ` + list(`{"title": "t"}`, api.MaxImport) + "}", "5000"},
		{"", "POST API/imports", `{"tasks": [{"title": "` + x(api.MaxTitle) + `"}]}`, "300"},
		{"worker", "POST API/sessions/{session}/log", `{"lines": ` + list(`"l"`, api.MaxLogLines) + "}", "1000"},

		{"session", "POST API/mcp", list(tool("get_brief", "{}"), 10), "limit is 10"},
		{"session", "POST API/mcp", tool("ask", strings.Repeat("[", 1<<20)), "64 levels"},
		{"session", "POST API/mcp", tool("create_item", `{"title": "`+x(api.MaxTitle)+`"}`), "300"},
		{"session", "POST API/mcp", tool("create_item", `{"title": "t", "body": "`+x(api.MaxText)+`"}`), "1 MiB"},
		{"session", "POST API/mcp", tool("update_item", `{"note": "`+x(api.MaxText)+`"}`), "1 MiB"},
		{"session", "POST API/mcp", tool("ask", `{"title": "t", "options": `+list(`{"text": "o"}`, api.MaxOptions)+"}"), "limit is 9"},
		{"session", "POST API/mcp", tool("add_note", `{"title": "t", "text": "`+x(api.MaxNoteText)+`"}`), "16000"},

		{"", "POST PAGE/memory/new", "title=t&text=" + x(api.MaxNoteText), "16000"},
		{"", "POST PAGE/secrets/_new", "name=TOKEN&value=" + x(api.MaxSecret), "16 KiB"},
		{"", "POST PAGE/workflows", "name=a&source=" + x(api.MaxWorkflow), "32 KiB"},
	} {
		status, reply := n.raw(cmp.Or(c.who, "owner"), c.call, fmt.Sprint("Content-Length: ", len(c.body)), strings.NewReader(c.body))
		about := fmt.Sprintf("%s %.150s: %d %.300s", c.call, c.body, status, reply)
		assert.True(t, status == 413 || status == 422 || strings.Contains(reply, `"isError":true`), about)
		assert.Contains(t, strings.ReplaceAll(reply, ",", ""), c.words, about)
	}
}
