package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/intray/intray/server/api"
)

// Secret is the commands of secrets.
type Secret struct {
	Set secretSet  `cmd:"" help:"Add a secret, or replace its value."`
	Ls  secretList `cmd:"" help:"List the secrets by name."`
	kitVerbs
}

// secretSet takes no value as an argument, since any user of the machine can read a command line.
type secretSet struct {
	Name  string   `arg:"" help:"An environment variable's name."`
	Stray []string `arg:"" optional:"" hidden:""` // so that a value given here is refused without being repeated
	File  string   `help:"A file that holds the value. Without it, the value is piped in or asked for." placeholder:"FILE" type:"path"`
	toAgentsAndProjects
	common
}

func (c *secretSet) Run(ctx context.Context, client *api.Client) error {
	if c.Stray != nil || strings.Contains(c.Name, "=") {
		return errors.New("a value on the command line stays in your shell's history: pipe it in, give --file, or leave it out to be asked")
	}
	if err := api.CheckSecretName(c.Name); err != nil {
		return err
	}
	value, err := c.value(ctx)
	if err != nil {
		return fmt.Errorf("read the value: %w", err)
	}
	secret, err := client.PutSecret(ctx, c.Name, api.NewSecret{Value: value, Grants: c.grants()})
	return c.report(secret, err, describeGrants(c.Name, secret.Grants))
}

func (c *secretSet) value(ctx context.Context) (string, error) {
	if c.File == "" {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return askUnseen(ctx, "Value of "+c.Name+": ")
		}
		return readText(os.Stdin)
	}
	file, err := os.Open(c.File)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}

// askUnseen reads up to a typed Enter, without echo. Pasted line ends don't count, or the rest of a key would go to the shell.
func askUnseen(ctx context.Context, prompt string) (string, error) {
	const longestLine = 4096 // at which package term drops the rest
	fd := int(os.Stdin.Fd())
	was, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "")
	terminal.SetBracketedPasteMode(true)
	restore := func() {
		terminal.SetBracketedPasteMode(false)
		_ = term.Restore(fd, was) // nothing more can be done
	}
	defer restore()
	defer context.AfterFunc(ctx, restore)()

	for lines := []string{}; ; prompt = "" {
		line, err := terminal.ReadPassword(prompt)
		switch lines = append(lines, line); {
		case errors.Is(err, term.ErrPasteIndicator):
		case errors.Is(err, io.EOF):
			return "", errors.New("none was given")
		case slices.ContainsFunc(lines, func(line string) bool { return len(line) >= longestLine }):
			return "", errors.New("it is too long for the prompt: give --file")
		default:
			return strings.Join(lines, "\n"), err
		}
	}
}

type secretList struct{ common }

func (c *secretList) Run(ctx context.Context, client *api.Client) error {
	secrets, err := client.Secrets(ctx)
	return c.report(api.Secrets{Secrets: secrets}, err, func(w io.Writer) {
		table(w, secrets, "secrets", "NAME CHANGED GRANTED", func(s api.Secret) []string {
			return []string{s.Name, clock(&s.ChangedAt), s.Grantees()}
		})
	})
}
