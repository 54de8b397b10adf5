package cli

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/intray/intray/auth/oidc"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/server"
	"github.com/intray/intray/server/account"
)

// admissionFlags says who gets in, and how fast.
type admissionFlags struct {
	OIDC struct {
		Issuer           string   `help:"The identity provider's issuer, exactly as it gives it." placeholder:"URL"`
		ClientID         string   `help:"Intray's client id at the provider." placeholder:"ID"`
		ClientSecret     string   `help:"The client's secret. Other users can read a command line, so prefer its variable or a file." placeholder:"SECRET"`
		ClientSecretFile string   `help:"A file that holds the client's secret." placeholder:"FILE" type:"path"`
		Scope            []string `help:"A scope to ask for beyond openid, email and profile. Repeat it for each." placeholder:"SCOPE"`
		GroupsClaim      string   `help:"The claim that lists a person's groups." default:"groups"`
		TrustEmail       bool     `help:"Count an email as verified when the provider doesn't say whether it is."`
	} `embed:"" prefix:"oidc-"`
	AllowDomain  []account.Rule `help:"Let in verified emails at a domain. Repeat it for each." placeholder:"DOMAIN[=SLUG[:ROLE]]"`
	AllowGroup   []account.Rule `help:"Let in a group of the provider's. Repeat it for each." placeholder:"GROUP[=SLUG[:ROLE]]" sep:";"`
	TrustedProxy []network      `help:"A proxy whose X-Forwarded-For is believed. Repeat it for each." placeholder:"ADDRESS[/BITS]"`
	RateLimit    int            `help:"The requests a second that one credential may make." default:"${rate}"`
}

func (f admissionFlags) validate() error {
	for _, rule := range f.AllowDomain {
		if strings.ContainsAny(rule.Match, "@*/ ") {
			return fmt.Errorf("--allow-domain takes one whole domain, like example.com, not %q", rule.Match)
		}
	}
	switch {
	case f.RateLimit < 1 || f.RateLimit > 1e9:
		return errors.New("--rate-limit must be from 1 to 1000000000")
	case (f.OIDC.Issuer == "") != (f.OIDC.ClientID == ""):
		return errors.New("--oidc-issuer and --oidc-client-id go together")
	case f.OIDC.Issuer == "" && len(f.AllowDomain)+len(f.AllowGroup) > 0:
		return errors.New("--allow-domain and --allow-group need an identity provider: set --oidc-issuer")
	case f.OIDC.Issuer != "" && remote.CheckURL(f.OIDC.Issuer) != nil:
		return fmt.Errorf("--oidc-issuer must be a URL, like https://accounts.google.com, not %q", f.OIDC.Issuer)
	}
	return nil
}

func (f admissionFlags) config() (server.AccountsConfig, error) {
	secret, err := readSecret("--oidc-client-secret", f.OIDC.ClientSecret, f.OIDC.ClientSecretFile)
	config := server.AccountsConfig{
		OIDC: oidc.Config{
			Issuer: f.OIDC.Issuer, ClientID: f.OIDC.ClientID, ClientSecret: secret,
			Scopes: f.OIDC.Scope, GroupsClaim: f.OIDC.GroupsClaim, TrustEmail: f.OIDC.TrustEmail,
		},
		Admission: account.Admission{Domains: f.AllowDomain, Groups: f.AllowGroup},
		RateLimit: f.RateLimit,
	}
	for _, proxy := range f.TrustedProxy {
		config.TrustedProxies = append(config.TrustedProxies, netip.Prefix(proxy))
	}
	return config, err
}

// network is a range of addresses, or a single one.
type network netip.Prefix

func (n *network) UnmarshalText(text []byte) error {
	prefix, err := netip.ParsePrefix(string(text))
	if address, single := netip.ParseAddr(string(text)); single == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return fmt.Errorf("%q is not an address or a range, like 10.0.0.0/8", text)
	}
	*n = network(prefix)
	return nil
}

// readSecret gives the value of a flag, or the content of the file that its -file twin names.
func readSecret(flag, value, file string) (string, error) {
	if file == "" {
		return value, nil
	}
	if value != "" {
		return "", fmt.Errorf("give %s or %[1]s-file, not both", flag)
	}
	content, err := os.ReadFile(file)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return "", fmt.Errorf("%s-file: %w", flag, err)
	}
	if value = strings.TrimSpace(string(content)); value == "" {
		return "", fmt.Errorf("%s-file: %s is empty", flag, file)
	}
	return value, nil
}
