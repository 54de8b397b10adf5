package agent

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ToolServer is the name under which agents know Intray's tools.
const ToolServer = "intray"

// ToolTimeout bounds a call of a tool.
const ToolTimeout = 10 * time.Minute

// Connector is an MCP server that takes the session's token, over HTTP, and whose
// tools all need no permission.
type Connector struct {
	Name string
	URL  string // empty if it didn't start
}

// ToolServers gives Intray's own, and then the connectors that have started.
func (j Job) ToolServers() []Connector {
	all := append([]Connector{{ToolServer, j.Server.Endpoint("mcp")}}, j.Connectors...)
	return slices.DeleteFunc(all, func(server Connector) bool { return server.URL == "" })
}

// Bearer gives the headers for each of them.
func (j Job) Bearer() Object { return Object{"Authorization": "Bearer " + j.Server.Token} }

// PassesForToolServer reports whether another server's tools could be taken for
// those that need no permission. The CLIs rewrite what isn't a letter or digit.
func (j Job) PassesForToolServer(name string) bool {
	return slices.ContainsFunc(j.ToolServers(), func(server Connector) bool {
		return regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(server.Name) + `($|[^a-z0-9-])`).MatchString(name)
	})
}

// equipment tells the agent of this session's connectors and secrets. It goes in
// a prompt, which their names are too plain to steer.
func (j Job) equipment() string {
	var parts []string
	for _, connector := range j.Connectors {
		if connector.URL == "" {
			parts = append(parts, fmt.Sprintf("The MCP server %s didn't start. If the task needs it, say so in your result.", connector.Name))
		} else {
			parts = append(parts, fmt.Sprintf("You may use the tools of the MCP server %s.", connector.Name))
		}
	}
	if len(j.Secrets) > 0 {
		parts = append(parts, fmt.Sprintf("Your commands have these secrets as environment variables: %s. Use them by name. "+
			"Never print one or write one into the checkout: work that holds one, in a file or in any commit, can't be saved.",
			strings.Join(slices.Sorted(maps.Keys(j.Secrets)), ", ")))
	}
	return strings.Join(parts, " ")
}
