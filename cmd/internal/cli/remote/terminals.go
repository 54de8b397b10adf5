package remote

import (
	"context"
	"fmt"
	"io"

	"github.com/intray/intray/server/api"
)

// Terminals lists the caller's observed sessions.
type Terminals struct{ common }

// Run prints no table, which might cut a command short.
func (c *Terminals) Run(ctx context.Context, client *api.Client) error {
	terminals, err := client.Terminals(ctx)
	return c.report(api.Terminals{Terminals: terminals}, err, func(w io.Writer) {
		if len(terminals) == 0 {
			remark("No sessions are observed. See intray connect --observe.")
		}
		for _, t := range terminals {
			fmt.Fprintf(w, "%-8s  %s  (%s, since %s)\n          %s\n", t.State, api.OneLine(t.Folder), api.OneLine(t.Agent), clock(&t.Since), t.Resume)
		}
	})
}
