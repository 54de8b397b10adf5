package worker

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

const (
	// How long a checkout stays after its last session.
	keepClosed = 24 * time.Hour
	keepOthers = 14 * 24 * time.Hour

	// How many looks pass between sweeps.
	sweepEvery    = 360
	lowSweepEvery = 6

	maxPastTasks = 1000
)

// doChores does what may be slow, and so must not hold up a status, until ctx ends.
func (w *worker) doChores(ctx context.Context) {
	for look := 0; ctx.Err() == nil; look++ {
		changed := w.learnVersions(ctx)
		if low := lowDisk(w.dir.root, w.MinFree); low != "" && look%lowSweepEvery == 0 || look%sweepEvery == 0 {
			w.sweep(ctx)
			changed = changed || low != ""
		}
		for _, repo := range w.reach.due(look%reachRetry == 0) {
			w.reach.record(repo, whyUnreachable(ctx, w.checkouts, repo))
			changed = true
		}
		if changed {
			w.reportNow(ctx)
		}
		sleep(ctx, w.LookEvery)
	}
}

// lowDisk says why no work can be taken, or gives "".
func lowDisk(dir string, least uint64) string {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil || disk.Bavail*uint64(disk.Bsize) >= least {
		return ""
	}
	return fmt.Sprintf("The worker's disk has less than %.3g GiB free, so it takes no work. Make room in %s, or lower --min-free.", float64(least)/(1<<30), dir)
}

// sweep shelves the checkouts that are old, or while the disk is low, the oldest.
func (w *worker) sweep(ctx context.Context) {
	all := w.checkouts.List()
	for batch := range slices.Chunk(all, maxPastTasks) {
		closed := w.closedTasks(ctx, batch)
		for _, used := range batch {
			age := time.Since(used.At)
			if age > keepOthers || age > keepClosed && closed[used.Task] || lowDisk(w.dir.root, w.MinFree) != "" {
				w.shelve(ctx, used)
			}
		}
	}
}

func (w *worker) closedTasks(ctx context.Context, checkouts []checkout.Used) map[string]bool {
	var tasks []string
	for _, used := range checkouts {
		tasks = append(tasks, used.Task)
	}
	past, _ := w.server.PastTasks(ctx, tasks) // then they all count as open
	closed := map[string]bool{}
	for _, task := range slices.DeleteFunc(past, func(task api.PastTask) bool { return !task.Closed || task.Live }) {
		closed[task.ID] = true
	}
	return closed
}

func (w *worker) shelve(ctx context.Context, used checkout.Used) {
	done, free := w.tasks.Try(used.Task)
	if !free {
		return
	}
	defer done()
	ref, err := w.checkouts.Shelve(ctx, used.Dir)
	if err != nil {
		w.Log.Warn("an old checkout stays, since not all of its work could be kept", "dir", used.Dir, "error", err)
		return
	}
	// The server has the one, and the other holds only build caches.
	_ = os.RemoveAll(w.dir.beside(used.Dir, "attachments"))
	_ = os.RemoveAll(filepath.Join(w.dir.beside(used.Dir, "state"), "scratch"))
	w.Log.Info("removed an old checkout", "dir", used.Dir, "kept as", ref)
}
