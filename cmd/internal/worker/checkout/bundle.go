package checkout

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/intray/intray/cmd/internal/worker/process"
)

// The refs of a checkpoint's bundle.
const (
	baseInBundle   = "refs/heads/base"
	headInBundle   = "refs/heads/commits"
	commitInBundle = "refs/heads/checkpoint"
)

const commitID = `([0-9a-f]{40})`

var isCommitID = regexp.MustCompile(`^` + commitID + `\n?$`)

var header = regexp.MustCompile(`^# v2 git bundle\n(?:-` + commitID + `|` + commitID + ` ` + baseInBundle + `)\n` +
	commitID + ` ` + headInBundle + `\n` + commitID + ` ` + commitInBundle + `\n\n`)

// Save takes a snapshot of a checkout that Prepare gave. Unless its commit is
// known, it also writes it to bundle, as a git bundle of at most limit bytes, and
// its diff. An empty known stands for the base. The agent may be working meanwhile.
func (s *Store) Save(ctx context.Context, checkout Checkout, known string, bundle, diff io.Writer, limit int64) (snap Snapshot, written bool, err error) {
	b, err := s.placeAt(checkout.Dir).openBench(ctx, false)
	if err != nil {
		return snap, false, err
	}
	defer b.close()
	if snap, err = b.snapshot(ctx); err != nil || snap.Commit == known || known == "" && snap.Commit == snap.Base {
		return snap, false, err
	}
	if err := b.refusePrivate(ctx, snap); err != nil {
		return snap, false, err
	}
	if err := b.refuseSecrets(ctx, snap, checkout.Secrets); err != nil {
		return snap, false, err
	}
	bounded := &boundedWriter{to: bundle, left: limit}
	switch err = b.pack(ctx, snap, bounded); {
	case bounded.left < 0:
		err = fmt.Errorf("%w: it passes %d MiB", ErrTooLarge, limit>>20)
	case err == nil:
		err = b.maskedDiff(ctx, snap, checkout.Secrets, diff)
	}
	return snap, err == nil, err
}

func (s *Store) placeAt(dir string) place {
	return s.place(s.cache(filepath.Base(filepath.Dir(dir)), remote{}), filepath.Base(dir))
}

// pack writes the header itself, since git bundle refuses a snapshot that is back at its base.
func (b *bench) pack(ctx context.Context, snap Snapshot, to io.Writer) error {
	base, wanted := "-"+snap.Base, snap.Commit+"\n^"+snap.Base+"\n"
	if snap.Alone {
		base, wanted = snap.Base+" "+baseInBundle, snap.Commit+"\n"+snap.Base+"\n"
	}
	if _, err := fmt.Fprintf(to, "# v2 git bundle\n%s\n%s %s\n%s %s\n\n", base, snap.Head, headInBundle, snap.Commit, commitInBundle); err != nil {
		return err
	}
	_, err := b.reading(strings.NewReader(wanted)).writing(to).run(ctx, "pack-objects", "--quiet", "--revs", "--delta-base-offset", "--stdout")
	return err
}

// readHeader reads a bundle up to its objects.
func readHeader(bundle *bufio.Reader) (Snapshot, error) {
	start, _ := bundle.Peek(block) // a bundle may be shorter
	found := header.FindSubmatch(start)
	if found == nil {
		return Snapshot{}, errors.New("it is not the kind of git bundle that workers write")
	}
	snap := Snapshot{Base: string(found[1]) + string(found[2]), Alone: found[2] != nil, Head: string(found[3]), Commit: string(found[4])}
	_, err := bundle.Discard(len(found[0]))
	return snap, err
}

// weigh gives the room that a commit's files take, and gives up past limit.
func (b *bench) weigh(ctx context.Context, commit string, limit int64) (int64, error) {
	scale := &boundedWriter{left: limit}
	scale.to = process.NewLines(block, func(line []byte) {
		if fields := strings.Fields(string(line)); len(fields) > 3 { // mode, type, object, size, name
			size, _ := strconv.ParseInt(fields[3], 10, 64) // a submodule has none
			scale.left -= max(size, block)
		}
	})
	_, err := b.writing(scale).run(ctx, "ls-tree", "-r", "-t", "-l", commit)
	if scale.left < 0 {
		return 0, ErrTooLarge
	}
	return limit - scale.left, err
}

// boundedWriter passes on left bytes. It fails if more come, which leaves that negative.
type boundedWriter struct {
	to   io.Writer
	left int64
}

func (w *boundedWriter) Write(data []byte) (int, error) {
	fits := max(0, min(w.left, int64(len(data))))
	w.left -= int64(len(data))
	written, err := w.to.Write(data[:fits])
	if w.left < 0 {
		return written, ErrTooLarge
	}
	return written, err
}

// Bounded gives a writer that fails with ErrTooLarge past limit bytes.
func Bounded(to io.Writer, limit int64) io.Writer { return &boundedWriter{to: to, left: limit} }
