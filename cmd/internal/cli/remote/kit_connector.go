package remote

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/intray/intray/server/api"
)

// Connector is the commands of connectors.
type Connector struct {
	Set  connectorSet  `cmd:"" help:"Add a connector, or replace one."`
	Ls   connectorList `cmd:"" help:"List the connectors."`
	Show connectorShow `cmd:"" help:"Print a connector."`
	kitVerbs
}

type connectorSet struct {
	Name     string   `arg:"" help:"Lower-case letters, digits and dashes."`
	Command  []string `arg:"" optional:"" help:"After --, the program that serves it and its arguments."`
	Tool     []string `required:"" help:"A tool that agents may call. Repeat it for each." placeholder:"NAME"`
	Env      []string `sep:"none" help:"A variable for the command. $${NAME} in it stands for that secret." placeholder:"NAME=VALUE"`
	Endpoint string   `help:"Its URL, in place of a command." placeholder:"URL"`
	Header   []string `sep:"none" help:"A header for the URL. $${NAME} in it stands for that secret." placeholder:"NAME:VALUE"`
	Private  bool     `help:"Let the URL be plain http, or lead into a worker's own machine or network."`
	toAgents
	common
}

func (c *connectorSet) Run(ctx context.Context, client *api.Client) error {
	headers, headersErr := api.Pairs(c.Header, ":")
	env, envErr := api.Pairs(c.Env, "=")
	if err := cmp.Or(headersErr, envErr); err != nil {
		return err
	}
	made, err := client.PutConnector(ctx, api.NewConnector{
		Connector: api.Connector{Name: c.Name, URL: c.Endpoint, Headers: headers, Private: c.Private, Command: c.Command, Env: env, Tools: c.Tool},
		Grants:    api.Grants{Agents: c.Agent},
	})
	return c.report(made, err, describeConnector(made))
}

func describeConnector(c api.GrantedConnector) func(io.Writer) {
	return func(w io.Writer) {
		writeText(w, c.String())
		writeFields(w, "Tools", strings.Join(c.Tools, " "), "Granted to", c.Grantees(),
			"Consent", when(c.Consent().Digest != "", "needed from each worker's owner"))
	}
}

type connectorList struct{ common }

func (c *connectorList) Run(ctx context.Context, client *api.Client) error {
	all, err := client.Connectors(ctx)
	return c.report(api.Connectors{Connectors: all}, err, func(w io.Writer) {
		table(w, all, "connectors", "NAME AGENTS SERVER", func(c api.GrantedConnector) []string {
			return []string{c.Name, c.Grantees(), cmp.Or(c.URL, c.CommandLine())}
		})
	})
}

type connectorShow struct {
	Name string `arg:"" help:"Its name."`
	common
}

func (c *connectorShow) Run(ctx context.Context, client *api.Client) error {
	found, err := findConnector(ctx, client, c.Name)
	return c.report(found, err, describeConnector(found))
}

func findConnector(ctx context.Context, client *api.Client, name string) (api.GrantedConnector, error) {
	all, err := client.Connectors(ctx)
	if err != nil {
		return api.GrantedConnector{}, err
	}
	return only(all, "connector", name, func(one api.GrantedConnector) bool { return one.Name == name })
}
