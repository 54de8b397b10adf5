package remote

import (
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/server/api"
)

// patchesAtOnce bounds the calls for files' patches.
const patchesAtOnce = 8

var diffStyles = map[byte]style{'+': green, '-': red, '@': faint, 'd': bold}

// Diff prints what a task's work changes.
type Diff struct {
	OneItem
	Stat bool `help:"List only the files, with their counts of lines."`
	New  bool `help:"Only what has changed since I last looked, on the page or with this flag."`
}

// Run prints the commit that a merge option would land, or else the latest.
func (c *Diff) Run(ctx context.Context, client *api.Client) error {
	item, err := client.Get(ctx, c.ID)
	if err != nil {
		return err
	}
	query := api.DiffQuery{New: c.New}
	if item.Offer != nil {
		query.Commit = item.Offer.Commit
	}
	if item.Kind != api.KindTask && item.Parent != "" {
		c.ID = item.Parent
	}
	diff, err := client.Diff(ctx, c.ID, query)
	if err == nil && !c.Stat {
		err = c.addPatches(ctx, client, diff)
	}
	if err == nil && c.New && !c.Stat {
		err = client.LookAtDiff(ctx, c.ID, diff.Commit)
	}
	if diff.Partial {
		defer remark("More files changed than these. To see all: intray checkout %s", c.ID)
	}
	return c.report(diff, err, func(w io.Writer) {
		if c.Stat {
			table(w, diff.Files, "changes", "FILE ADDED DELETED", func(f api.DiffFile) []string {
				return []string{f.Path, fmt.Sprintf("+%d", f.Added), fmt.Sprintf("-%d", f.Deleted)}
			})
		}
		for _, file := range diff.Files {
			for line := range strings.Lines(file.Patch) {
				paint(w, diffStyles[line[0]], strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
				fmt.Fprintln(w)
			}
		}
	})
}

func (c *Diff) addPatches(ctx context.Context, client *api.Client, diff api.Diff) error {
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(patchesAtOnce)
	for i, file := range diff.Files {
		calls.Go(func() error {
			one, err := client.Diff(ctx, c.ID, api.DiffQuery{Commit: diff.Commit, Path: file.Path, New: c.New})
			copy(diff.Files[i:i+1], one.Files)
			return err
		})
	}
	return calls.Wait()
}
