package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/intray/intray/cmd/internal/cli/remote"
	"github.com/intray/intray/server/api"
)

// completionPatience is how long a Tab may wait for the server.
const completionPatience = time.Second

// Each script has the shell run intray with the line so far in COMP_LINE.
var completionScripts = map[string]string{
	"bash": "complete -o default -C intray intray",
	"zsh": "(( $+functions[compdef] )) || { autoload -U compinit && compinit }\n" +
		"autoload -U bashcompinit && bashcompinit\ncomplete -o default -C intray intray",
	"fish": "complete -c intray -a '(env COMP_LINE=(commandline -cp) intray)'",
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

// completeIfAsked ends the process if a shell has run it for completions.
func completeIfAsked(parser *kong.Kong) {
	if os.Getenv("COMP_LINE") != "" {
		kongplete.Complete(parser, kongplete.WithPredictor("item", complete.PredictFunc(recentItems)))
	}
}

// recentItems gives nothing if the server doesn't, since a shell has no place for an error.
func recentItems(complete.Args) (ids []string) {
	ctx, cancel := context.WithTimeout(context.Background(), completionPatience)
	defer cancel()
	get := func(flag string) string { return os.Getenv(variable(flag)) }
	target := remote.Target{URL: get("url"), TokenFile: get("token-file"), Workspace: get("workspace"), Data: get("data")}
	client, err := target.Connect(ctx)
	if err != nil {
		return nil
	}
	page, _ := client.List(ctx, api.ListQuery{})
	for _, row := range page.Items {
		ids = append(ids, row.ID)
	}
	return ids
}
