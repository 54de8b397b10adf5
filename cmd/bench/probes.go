package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"

	"github.com/intray/intray/server/api"
)

// doors are the ways in to one workspace.
type doors struct {
	*server
	ctx           context.Context
	person, agent *conn
	browser       *http.Client
}

// newProbes lists what is timed in a workspace of that many items.
func newProbes(ctx context.Context, s *server, size int) ([]probe, error) {
	d, err := openDoors(ctx, s)
	if err != nil {
		return nil, err
	}
	// The deep page is halfway down the inbox.
	var deep api.Page
	for rows := 0; rows < size/8 && err == nil; rows += api.MaxPage {
		deep, err = s.owner.List(ctx, api.ListQuery{Lane: api.LaneInbox, Limit: api.MaxPage, Cursor: deep.Next})
	}
	if err != nil {
		return nil, err
	}
	id, common, middling, rare := deep.Items[0].ID, word(0), word(500), word(vocabulary-1)

	var probes []probe
	for _, path := range []string{
		"/items?lane=inbox", "/items?lane=working", "/items?lane=later", "/items?lane=done", "/items?lane=inbox&scope=mine",
		"/items?lane=done&project=project-3", "/items?project=empty", "/decisions", "/decisions?q=" + middling,
		"/counts", "/workers", "/usage", "/audit", "/projects",
	} {
		probes = append(probes, d.get(path, path))
	}
	probes = append(probes,
		d.get("a deep page", "/items?lane=inbox&cursor="+deep.Next),
		d.get("an item", "/items/"+id),
		d.get("its thread", "/items/"+id+"/events"),
		d.get("search, a common word", "/items?q="+common),
		d.get("search, a fairly common word", "/items?q="+word(70)),
		d.get("search, a middling word", "/items?q="+middling),
		d.get("search, a rare word", "/items?q="+rare),
		d.get("search, a common and a rare word", "/items?q="+common+"+"+rare),
		d.get("search, two middling words", "/items?q="+middling+"+"+word(501)),
		d.get("search, one letter", "/items?q="+common[:1]),
		d.get("search, in one lane and project", "/items?lane=later&project=project-3&q="+middling),
		d.get("search, in an empty project", "/items?project=empty&q="+common),
		d.get("search, two common words", "/items?q="+word(10)+"+"+word(11)),
		d.call("API: a comment", d.person, http.MethodPost, "/items/"+deep.Items[1].ID+"/comments", `{"text":"Noted."}`),
		d.tool("list_items", `{"lane":"inbox"}`),
		d.tool("list_items", `{"q":"`+middling+`"}`),
		d.tool("get_item", `{"id":"`+id+`"}`),
		d.tool("ask", `{"title":"Keep the old column?"}`),
		d.tool("search_memory", `{"q":"`+middling+`"}`),
		d.page("a thread", "/items/"+id),
		d.page("search", "/search?q="+middling),
	)
	for _, path := range []string{"/inbox", "/working", "/later", "/done", "/projects", "/workers", "/usage", "/members", "/decisions"} {
		probes = append(probes, d.page(path, path))
	}
	return append(probes, d.run("ls"), d.run("show", id), d.run("search", middling)), nil
}

func openDoors(ctx context.Context, s *server) (doors, error) {
	jar, _ := cookiejar.New(nil) // with no options, it can't fail
	d := doors{server: s, ctx: ctx, browser: &http.Client{Jar: jar}}
	link, err := s.signInLink(ctx)
	if err != nil {
		return d, err
	}
	var dialling error
	d.person, err = dial(ctx, s.owner)
	d.agent, dialling = dial(ctx, s.agent)
	if err := cmp.Or(err, dialling); err != nil {
		return d, err
	}
	// The server hangs up on a connection that never speaks.
	return d, cmp.Or(d.get("", "/counts").use(), d.tool("list_items", "{}").use(), d.fetch(http.MethodPost, link))
}

func (d doors) get(what, path string) probe {
	return d.call("API: "+what, d.person, http.MethodGet, path, "")
}

func (d doors) tool(name, arguments string) probe {
	return d.call(fmt.Sprintf("MCP: %s %.8s…", name, arguments), d.agent, http.MethodPost, "/mcp",
		fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments))
}

func (d doors) call(work string, c *conn, method, path, body string) probe {
	return probe{work, func() error {
		reply, err := c.call(method, path, body)
		if bytes.Contains(reply, []byte(`"isError":true`)) || bytes.Contains(reply, []byte(`"error":{`)) {
			return fmt.Errorf("the tool refused: %s", reply)
		}
		return err
	}}
}

// page times the server's part, without a browser's.
func (d doors) page(what, path string) probe {
	return probe{"Page: " + what, func() error { return d.fetch(http.MethodGet, d.owner.URL+"/w/"+workspace+path) }}
}

func (d doors) fetch(method, url string) error {
	request, err := http.NewRequestWithContext(d.ctx, method, url, http.NoBody)
	if err != nil {
		return err
	}
	response, err := d.browser.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// run times a command from its start to its exit.
func (d doors) run(args ...string) probe {
	return probe{"CLI: " + args[0], func() error {
		command := d.command(d.ctx, args...)
		command.Env = []string{"INTRAY_URL=" + d.owner.URL, "INTRAY_TOKEN=" + d.owner.Token, "INTRAY_WORKSPACE=" + workspace}
		command.Stderr = nil
		_, err := command.Output()
		return err
	}}
}
