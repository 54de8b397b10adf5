package checkout

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/intray/intray/cmd/internal/worker/secret"
	"github.com/intray/intray/server/api"
)

// maxWithheld bounds the objects that a checkout's notes list.
const maxWithheld = 10_000

// refuseSecrets fails if any object that a snapshot adds holds a secret. A commit
// can't be masked, since a reviewer must see what would be merged. The objects
// are remembered, as a later session may no longer be told the value.
func (b *bench) refuseSecrets(ctx context.Context, snap Snapshot, secrets *secret.Mask) error {
	if secrets == nil && len(b.notes.Withheld) == 0 {
		return nil
	}
	var refusal error
	withheld := map[string]string{}
	err := b.eachObject(ctx, snap, func(id, place string, content io.Reader) error {
		name, err := secrets.Find(content)
		if name = cmp.Or(b.notes.Withheld[id], name); name != "" && len(withheld) < maxWithheld {
			withheld[id] = name
			refusal = cmp.Or(refusal, fmt.Errorf("%s holds the secret %s, so nothing more is uploaded, pushed or merged. "+
				"Reply to have the agent take it out of the files and of its commits", secrets.Text(place), name))
		}
		return err
	})
	if err != nil || refusal == nil {
		return err
	}
	return errors.Join(refusal, editNotes(b.dir, func(n *notes) { n.Withheld = withheld }))
}

// eachObject visits what a snapshot adds to its base. visit must read all of the content.
func (b *bench) eachObject(ctx context.Context, snap Snapshot, visit func(id, place string, content io.Reader) error) error {
	listing, err := b.run(ctx, "rev-list", "--objects", snap.Commit, "^"+snap.Base)
	if err != nil {
		return err
	}
	if len(listing) >= maxGitOutput-1 {
		return ErrTooLarge
	}
	objects, to := io.Pipe()
	var git sync.WaitGroup
	defer git.Wait()
	defer objects.Close()
	git.Go(func() {
		_, err := b.reading(strings.NewReader(listing)).writing(to).run(ctx, "cat-file", "--buffer", "--batch=%(objectname) %(objectsize) %(objecttype) %(rest)")
		to.CloseWithError(err)
	})
	for stream := bufio.NewReader(objects); ; {
		header, err := stream.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		fields := strings.SplitN(strings.TrimSuffix(header, "\n"), " ", 4)
		if err != nil || len(fields) < 4 {
			return cmp.Or(err, fmt.Errorf("git can't read the object %.12s", header))
		}
		size, _ := strconv.ParseInt(fields[1], 10, 64) // it is git's
		place := map[string]string{"commit": "a commit's message", "tree": "a file's name", "blob": "the file " + fields[3]}[fields[2]]
		if err := visit(fields[0], place, io.LimitReader(stream, size+int64(len("\n")))); err != nil {
			return err
		}
	}
}

// maskedDiff is for a secret that the base has, which a diff shows as it is taken out.
func (b *bench) maskedDiff(ctx context.Context, snap Snapshot, secrets *secret.Mask, to io.Writer) error {
	if secrets == nil {
		return b.diff(ctx, snap, to)
	}
	var diff strings.Builder
	if err := b.diff(ctx, snap, &diff); err != nil {
		return err
	}
	masked := secrets.Text(diff.String())
	_, err := io.WriteString(to, masked[:min(len(masked), api.MaxDiff)])
	return err
}
