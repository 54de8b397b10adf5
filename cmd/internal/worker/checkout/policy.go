package checkout

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
)

// Policy says which repositories may be cloned. Its zero value admits https and
// ssh remotes.
type Policy struct {
	Prefixes []string // if there are any, only what lies under one is admitted
	Local    bool     // admit paths on this machine too
}

// Validate refuses a prefix that could never match.
func (p Policy) Validate() error {
	for _, prefix := range p.Prefixes {
		if _, err := parseRemote(prefix); err != nil {
			return errors.New("each --allow-repo and --trust-repo must be an absolute path or the start of a remote, such as https://example.com/team or git@example.com:team")
		}
	}
	return nil
}

// Locate gives the host, without its port, and the path of a repository that the policy admits.
func (p Policy) Locate(address string) (host, path string, err error) {
	r, err := p.admit(address)
	return (&url.URL{Host: r.host}).Hostname(), strings.TrimSuffix(strings.TrimPrefix(r.path, "/"), ".git"), err
}

func (p Policy) admit(address string) (remote, error) {
	r, err := parseRemote(address)
	if err != nil {
		return r, err
	}
	if !p.admits(r) {
		return r, fmt.Errorf("this worker may not clone %s. Start it with an --allow-repo that covers the repository", r.public)
	}
	if r.scheme == schemeFile {
		// Given a missing path, git would try others beside it.
		if _, err := os.Stat(r.path); err != nil {
			return r, fmt.Errorf("the worker can't open the repository (%w). Check the path in the project's settings", err)
		}
	}
	return r, nil
}

func (p Policy) admits(r remote) bool {
	if len(p.Prefixes) == 0 {
		return r.scheme == "https" || r.scheme == "ssh" || r.scheme == schemeFile && p.Local
	}
	return slices.ContainsFunc(p.Prefixes, func(text string) bool {
		prefix, err := parseRemote(text)
		return err == nil && r.under(prefix)
	})
}
