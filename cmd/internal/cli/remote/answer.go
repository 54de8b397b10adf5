package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/intray/intray/server/api"
)

// Answer picks an option, or replies in words.
type Answer struct {
	OneItem
	Reply []string `arg:"" optional:"" help:"An option's number, or your own words. A number alone is always a pick."`
	Text  string   `help:"Words that are never taken for a pick, alone or added to one; - reads standard input." placeholder:"TEXT"`
	Offer string   `help:"Refuse the pick unless this offer is still live. Defaults to the one live now." placeholder:"ID"`
}

// Run prints what was answered, so that a wrong pick shows at once.
func (c *Answer) Run(ctx context.Context, client *api.Client) error {
	answer, err := c.parse()
	if err != nil {
		return err
	}
	if answer.Option != 0 && answer.Offer == "" {
		item, err := client.Get(ctx, c.ID)
		if err != nil {
			return err
		}
		if item.Offer == nil {
			return fmt.Errorf("%s has no options now: see `intray show %[1]s`, or send the number as words with --text %d", item.ID, answer.Option)
		}
		answer.Offer = item.Offer.ID
	}
	given, err := client.Answer(ctx, c.ID, answer)
	return c.report(given, err, func(w io.Writer) {
		fmt.Fprintf(w, "Answered %s:\n", given.Item)
		writeQuoted(w, given.Text)
	})
}

func (c *Answer) parse() (api.NewAnswer, error) {
	reply := strings.TrimSpace(strings.Join(c.Reply, " "))
	isPick := reply != "" && strings.Trim(reply, "0123456789") == ""
	switch {
	case isPick:
		option, err := strconv.Atoi(reply)
		if err != nil || option < 1 || option > api.MaxOptions {
			return api.NewAnswer{}, fmt.Errorf("options go from 1 to %d; to send %s as words, use --text %[2]s", api.MaxOptions, reply)
		}
		text, err := flagText(c.Text)
		return api.NewAnswer{Offer: c.Offer, Option: option, Text: text}, err
	case c.Offer != "":
		return api.NewAnswer{}, errors.New("--offer goes with an option's number")
	case reply != "" && c.Text != "":
		return api.NewAnswer{}, errors.New("give your words either as arguments or in --text, not both")
	case reply == "" && c.Text == "" && !stdinIsRedirected():
		return api.NewAnswer{}, errors.New("give an option's number or your own words")
	default:
		text, err := flagText(cmp.Or(reply, c.Text, fromStdin))
		return api.NewAnswer{Text: text}, err
	}
}
