package api

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Connector is an MCP server, reached at a URL or started by a command.
type Connector struct {
	Name    string            `json:"name" doc:"Lower-case letters, digits and dashes."`
	URL     string            `json:"url,omitempty" doc:"For streamable HTTP."`
	Headers map[string]string `json:"headers,omitempty" doc:"With a URL. ${NAME} in a value stands for that secret."`
	Private bool              `json:"private,omitempty" doc:"The URL may lead to the worker's own machine or network, or be plain http."`
	Command []string          `json:"command,omitempty" doc:"A program and its arguments, for stdio."`
	Env     map[string]string `json:"env,omitempty" doc:"With a command. ${NAME} in a value stands for that secret."`
	Tools   []string          `json:"tools" doc:"The only tools that an agent may call."`
}

// NewConnector adds a connector, or replaces the one of its name.
type NewConnector struct {
	Connector
	Grants
}

// GrantedConnector is a connector as it is listed.
type GrantedConnector struct {
	Connector
	Granted
}

// Connectors is a workspace's connectors, by name.
type Connectors struct {
	Connectors []GrantedConnector `json:"connectors" nullable:"false"`
}

// Consent gives the one that the connector needs of a worker's owner. It has no
// digest if none is needed, and another after any change to the connector.
func (c Connector) Consent() Consent {
	consent := Consent{Connector: c.Name}
	if c.Private || len(c.Command) > 0 {
		consent.Digest = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %q", c.Name, c.URL, c.Headers, c.Command, c.Env, c.Tools)))
	}
	return consent
}

// String gives the URL and its headers, or the command as a shell would take it.
func (c Connector) String() string {
	var parts []string
	if c.URL != "" {
		for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
			parts = append(parts, "\n"+name+": "+c.Headers[name])
		}
		return c.URL + strings.Join(parts, "")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		parts = append(parts, name+"="+shellWord(c.Env[name]))
	}
	return strings.Join(append(parts, c.CommandLine()), " ")
}

// CommandLine gives the command alone, as a shell would take it.
func (c Connector) CommandLine() string {
	words := make([]string, len(c.Command))
	for i, word := range c.Command {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

var reference = regexp.MustCompile(`\$\{[^{}]*\}`)

func referredTo(ref string) string { return ref[len("${") : len(ref)-len("}")] }

// SecretsIn lists the secrets that a text names as ${NAME}.
func SecretsIn(text string) (names []string) {
	for _, ref := range reference.FindAllString(text, -1) {
		names = append(names, referredTo(ref))
	}
	return names
}

// Secrets lists those that the connector names, in order.
func (c Connector) Secrets() (names []string) {
	for _, values := range []map[string]string{c.Headers, c.Env} {
		for _, value := range values {
			names = append(names, SecretsIn(value)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Pairs reads headers or variables as people type them, and skips blank lines.
func Pairs(lines []string, separator string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, separator)
		name = strings.TrimSpace(name)
		switch _, repeated := pairs[name]; {
		case found && !repeated:
			pairs[name] = strings.TrimSpace(value)
		case found || name != "":
			return nil, Invalid("Write each header or variable once, as NAME%svalue.", separator)
		}
	}
	return pairs, nil
}
