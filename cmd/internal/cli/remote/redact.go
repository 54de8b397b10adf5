package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/intray/intray/server/api"
)

// redact removes text from a workspace. The text is no argument, since any user of the machine can read a command line.
type redact struct {
	Seq int64 `help:"Remove all of one message instead: its number in intray show." placeholder:"N"`
	common
}

func (c *redact) Run(ctx context.Context, client *api.Client) (err error) {
	redaction := api.Redaction{Seq: c.Seq}
	if c.Seq == 0 {
		if redaction.Text, err = flagOrPiped(nil); redaction.Text == "" {
			return cmp.Or(err, errors.New("pipe in the text to remove, or give --seq"))
		}
	}
	n, err := client.Redact(ctx, redaction)
	return c.report(n, err, func(w io.Writer) {
		fmt.Fprintf(w, "Changed: items %d, notes %d, diffs %d. Files deleted: %d.\n", n.Items, n.Notes, n.Diffs, n.Files)
	})
}
