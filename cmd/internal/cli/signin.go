package cli

import (
	"context"
	"fmt"
	"os/user"
	"regexp"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/server/account"
)

var plainWord = regexp.MustCompile(`^[\w@/][\w@/+-]*(\.[\w@/+-]+)*$`)

func signInLink(ctx context.Context, d database, publicURL, personID string) (string, error) {
	secret, err := auth.IssueLinkFor(ctx, d.pool, personID)
	return strings.TrimRight(publicURL, "/") + account.LinkPath + secret, err
}

// signInAdvice gives a link until the owner has used one, since each link in a
// log is a way in. After that it gives the command that makes one.
func (c *serveCommand) signInAdvice(ctx context.Context, d database, owner auth.Owner, publicURL string) (string, error) {
	if !owner.SignedIn {
		link, err := signInLink(ctx, d, publicURL, owner.PersonID)
		return fmt.Sprintf("Sign in as %s with this single-use link: %s", owner.Email, link), err
	}
	command := "intray admin link --email " + shellWord(owner.Email)
	if d.postgres == nil {
		command += " --public-url " + shellWord(publicURL) + " --database-url URL"
	} else if c.Database.Data != "" {
		command += " --data " + shellWord(d.dir)
	}
	return "For a new sign-in link, run: " + command, nil
}

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// defaultEmail names the first owner after the user who starts the server.
func defaultEmail() string {
	if me, err := user.Current(); err == nil && plainWord.MatchString(me.Username) && !strings.Contains(me.Username, "@") {
		return me.Username + "@localhost"
	}
	return "owner@localhost"
}

// checkPublicURL accepts an empty address, which stands for the default.
func checkPublicURL(address string) error {
	if address == "" {
		return nil
	}
	if err := remote.CheckURL(address); err != nil {
		return fmt.Errorf("--public-url: %w", err)
	}
	if strings.Count(strings.TrimRight(address, "/"), "/") > 2 {
		return fmt.Errorf("--public-url %s has a path, but Intray needs a host name or a port to itself", address)
	}
	return nil
}
