package kit

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"
	"golang.org/x/net/http/httpguts"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/kitdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

const (
	maxTools     = 200
	maxConnector = 8 << 10 // bytes in its URL and headers, or its command and variables
)

var (
	// Runtimes join a server's name and a tool's with underscores, in at most 64 characters.
	connectorName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,29}$`)
	toolName      = regexp.MustCompile(`^\w[\w.-]{0,127}$`)
	// privateName matches a host with one label, with a last one that is not public, or with a number in any base.
	privateName = regexp.MustCompile(`(?i)^[^.]*\.?$|\.(localhost|local|internal|lan|home\.arpa|\d+|0x[0-9a-f]*)\.?$`)
)

// Connectors lists the connectors.
func (s *Service) Connectors(ctx context.Context, who auth.Principal) (api.Connectors, error) {
	all, err := connectors(ctx, s.Pool, who)
	return api.Connectors{Connectors: all}, err
}

func connectors(ctx context.Context, conn kitdb.DBTX, who auth.Principal) ([]api.GrantedConnector, error) {
	return list(ctx, conn, who, api.KitConnector, func(c *api.GrantedConnector) *api.Granted { return &c.Granted })
}

// PutConnector adds or replaces a connector. Naming a secret in it is what lets it have that secret.
func (s *Service) PutConnector(ctx context.Context, who auth.Principal, in api.NewConnector) (out api.GrantedConnector, err error) {
	if err := cmp.Or(access.Check(who, access.Manage), checkConnector(&in.Connector)); err != nil {
		return out, err
	}
	e := entryOf(who, api.KitConnector, in.Name)
	out.Connector = in.Connector
	out.Granted, err = s.change(ctx, who, e, "set", in.Grants, func(tx pgx.Tx) error {
		for _, secret := range in.Secrets() {
			if _, err := entryOf(who, api.KitSecret, secret).find(ctx, kitdb.New(tx)); err != nil {
				return err
			}
		}
		return e.store(ctx, tx, in.Connector, kitdb.EquipmentStoreParams{})
	})
	return out, err
}

func checkConnector(c *api.Connector) error {
	c.Tools = slices.Compact(slices.Sorted(slices.Values(c.Tools)))
	switch {
	case !connectorName.MatchString(c.Name):
		return api.Invalid("%.80q can't name a connector. Use up to 30 lower-case letters, digits and dashes, starting with a letter.", c.Name)
	case c.Name == "intray":
		return api.Invalid("intray names the tools that every agent has. Choose another name.")
	case (c.URL == "") == (len(c.Command) == 0):
		return api.Invalid("Give a connector either a URL or a command.")
	case len(c.Tools) == 0 || len(c.Tools) > maxTools:
		return api.Invalid("List the tools that agents may call, from 1 to %d of them.", maxTools)
	case len(c.String()) > maxConnector:
		return api.Invalid("A connector's URL and headers, or its command and variables, may have at most %d KiB.", maxConnector>>10)
	case api.SecretsIn(c.URL+c.CommandLine()) != nil:
		return api.Invalid("${NAME} stands for a secret only in a header or a variable, since URLs and arguments end up in logs.")
	}
	for _, tool := range c.Tools {
		if !toolName.MatchString(tool) {
			return api.Invalid("%.80q is not a tool's name. List each tool in full.", tool)
		}
	}
	if c.URL != "" {
		return cmp.Or(checkURL(*c), checkHeaders(c.Headers))
	}
	return checkCommand(*c)
}

// checkURL refuses what is plainly private. Only a worker can judge the addresses behind a name.
func checkURL(c api.Connector) error {
	parsed, err := url.Parse(c.URL)
	switch {
	case err != nil || !legible(c.URL) || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http":
		return api.Invalid("Give a URL that starts with https:// or http://.")
	case parsed.User != nil:
		return api.Invalid("Everybody in the workspace can read the URL. Keep its password in a secret, and name that in a header.")
	case len(c.Env) > 0:
		return api.Invalid("Variables are for a command. Give a URL headers instead.")
	}
	public := !privateName.MatchString(parsed.Hostname())
	if addr, err := netip.ParseAddr(parsed.Hostname()); err == nil {
		public = api.Reachable(addr)
	}
	if !c.Private && (!public || parsed.Scheme == "http") {
		return api.Invalid("That URL is plain http, or leads to the worker's own machine or network. If you mean that, mark the connector private, and each worker's owner will be asked.")
	}
	return nil
}

func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		switch {
		case !httpguts.ValidHeaderFieldName(name) || !legible(value):
			return api.Invalid("The header %.80q needs a name without spaces, and a value of one line.", name)
		case strings.EqualFold(name, "Authorization") && api.SecretsIn(value) == nil:
			return api.Invalid("Everybody in the workspace can read a header. Keep the credential in a secret, and write it as ${NAME}.")
		}
	}
	return nil
}

func checkCommand(c api.Connector) error {
	switch {
	case len(c.Headers) > 0 || c.Private:
		return api.Invalid("Headers and private are for a URL. Give a command variables instead.")
	case c.Command[0] == "" || !legible(c.String()):
		return api.Invalid("A command starts with a program, and neither it nor its variables may hold line breaks or hidden characters.")
	}
	return c.CheckVariables()
}

// legible reports whether a person who is asked for consent would see all of a text.
func legible(text string) bool {
	return api.Clean(text) == text && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
