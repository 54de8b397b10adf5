package checkout

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/intray/intray/server/api"
)

// ErrUnusable means that a checkpoint can't be restored however often it is
// tried. The checkout is then as it was.
var ErrUnusable = errors.New("the checkpoint can't be used")

// maxRepository bounds the files of a base, which may have come with the bundle.
const maxRepository = 64 << 30

// Restore brings the task's checkout, which Prepare has made, to an untrusted
// bundle: commits as commits, and edits as edits. Ignored files stay. If the
// checkout had other work, it gives the ref in the cache that now holds it.
func (s *Store) Restore(ctx context.Context, task string, project *api.Project, bundle io.Reader) (kept string, err error) {
	objects := bufio.NewReader(bundle)
	snap, err := readHeader(objects)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnusable, err)
	}
	err = s.withBench(ctx, task, project, func(b *bench) error {
		if err := b.place.fetchBase(ctx, snap, project); err != nil {
			return err
		}
		b.borrow("shallow", "shallow") // which a fetch may have changed
		if err := b.admit(ctx, snap, objects); err != nil {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("%w: %w", ErrUnusable, err))
		}
		kept, err = b.moveTo(ctx, snap)
		return errors.Join(err, b.place.needSetUp())
	})
	return kept, err
}

// fetchBase fails only if the repository can't be reached. Whether the base has
// come, from there or with the bundle, shows later.
func (p place) fetchBase(ctx context.Context, snap Snapshot, project *api.Project) error {
	if _, err := p.commit(ctx, snap.Base); err == nil || snap.Alone || p.plain() || p.download(ctx, snap.Base) == nil {
		return nil
	}
	_, err := p.fetch(ctx, project.Base) // some servers give commits only by a branch's name
	return err
}

// admit stores the objects, and checks that they are whole and safe to write out.
func (b *bench) admit(ctx context.Context, snap Snapshot, objects io.Reader) error {
	if _, err := b.reading(objects).run(ctx, "index-pack", "--stdin", "--strict"); err != nil {
		return err
	}
	if _, err := b.run(ctx, "rev-list", "--quiet", "--objects", snap.Commit+"^{commit}", snap.Head+"^{commit}", "^"+snap.Base+"^{commit}"); err != nil {
		return err
	}
	if subject, _ := b.run(ctx, "log", "-1", "--format=%s", snap.Base); snap.Alone && subject == plainStart && !b.place.plain() {
		return errors.New("it is from before the task had a repository")
	}
	base, err := b.weigh(ctx, snap.Base, maxRepository)
	if err != nil {
		return err
	}
	_, commitErr := b.weigh(ctx, snap.Commit, base+maxChange)
	_, headErr := b.weigh(ctx, snap.Head, base+maxChange)
	return cmp.Or(commitErr, headErr)
}

// moveTo changes the files, the branch and the agent's index, once what they held is kept.
func (b *bench) moveTo(ctx context.Context, snap Snapshot) (kept string, err error) {
	had, kept, err := b.keep(ctx)
	if err != nil {
		return "", fmt.Errorf("the worker couldn't put aside the older work in %s. Move that directory away (%w)", b.dir, err)
	}
	if had.Commit == snap.Commit {
		kept = ""
	}
	if err := b.rescueIgnored(ctx, had, snap); err != nil {
		return kept, fmt.Errorf("the worker couldn't put aside an ignored file in %s: %w", b.dir, err)
	}
	// In an open merge, what has come from the other side is staged, as git would leave it.
	staged, merging := snap.Head, ""
	if snap.Commit != snap.Head {
		if merging, _ = b.run(ctx, "rev-parse", "--verify", "--quiet", snap.Commit+"^2"); merging != "" { // it fails if there is none
			staged = snap.Commit
		}
	}
	for _, args := range [][]string{
		{"update-index", "-q", "--ignore-submodules", "--refresh"},
		{"read-tree", "-m", "-u", had.Commit, snap.Commit},
		{"read-tree", "--reset", staged},
	} {
		if _, err := b.run(ctx, args...); err != nil {
			return kept, fmt.Errorf("the worker couldn't bring %s up to date. Move that directory away (%w)", b.dir, err)
		}
	}
	p := b.place
	_, baseErr := p.git(ctx, "update-ref", p.baseRef(), snap.Base)
	_, headErr := p.git(ctx, "update-ref", p.branchRef(), snap.Head)
	if err := cmp.Or(baseErr, headErr); err != nil || p.plain() {
		return kept, err
	}
	return kept, b.handOver(merging)
}

// keep takes a snapshot and gives it a ref, unless there is no work. The branch
// gets one too, since the agent may have left it.
func (b *bench) keep(ctx context.Context) (snap Snapshot, ref string, err error) {
	p := b.place
	if snap, err = b.snapshot(ctx); err != nil {
		return snap, "", err
	}
	branch, err := p.commit(ctx, p.branchRef())
	for _, commit := range []string{branch, snap.Commit} {
		if err == nil && commit != snap.Base {
			ref = fmt.Sprintf("refs/intray/kept/%s/%.12s", p.task, commit)
			_, err = p.git(ctx, "update-ref", ref, commit)
		}
	}
	return snap, ref, err
}

// handOver puts the agent on the task's branch, with the bench's index and nothing
// half done but the merge of the given commit, if there is one.
func (b *bench) handOver(merging string) error {
	index, err := os.ReadFile(filepath.Join(b.home, "index"))
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(b.place.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	admin := b.place.admin() + "/"
	for _, name := range []string{"HEAD", "index", "index.lock", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"} {
		err = errors.Join(err, root.RemoveAll(admin+name))
	}
	if merging != "" {
		err = errors.Join(err, root.WriteFile(admin+"MERGE_HEAD", []byte(merging+"\n"), 0o600))
	}
	return errors.Join(err, root.WriteFile(admin+"HEAD", []byte("ref: "+b.place.branchRef()+"\n"), 0o600), root.WriteFile(admin+"index", index, 0o600))
}
