package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	// pullEvery is how many looks pass between readings of a pull request.
	pullEvery = 3
	// maxMisses is how many readings in a row may fail, or find a pick's auto-merge off, before a person is told.
	maxMisses = 20
)

// runErrands keeps a goroutine on each errand for as long as the server lists it.
func (w *worker) runErrands(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	started := map[any]context.CancelFunc{}
	for seen := ""; ctx.Err() == nil; {
		began := time.Now()
		errands, err := w.server.Errands(ctx, api.ErrandQuery{Seen: seen, Wait: api.ErrandWait})
		if err != nil {
			sleep(ctx, w.LookEvery) // a status says what is wrong
			continue
		}
		seen = errands.Tag
		w.onErrand.Store(len(errands.Previews)+len(errands.Pulls) > 0)
		listed := map[any]func(context.Context){}
		for _, errand := range errands.Previews {
			listed[errand.ID] = func(ctx context.Context) { w.preview(ctx, errand) }
		}
		for _, errand := range errands.Pulls {
			listed[errand] = func(ctx context.Context) { w.watchPull(ctx, errand) }
		}
		for key, end := range started {
			if listed[key] == nil {
				end()
				delete(started, key)
			}
		}
		for key, run := range listed {
			if started[key] == nil {
				ctx, end := context.WithCancel(ctx)
				started[key] = end
				running.Go(func() { defer end(); run(ctx) })
			}
		}
		sleep(ctx, min(claimPace, w.LookEvery)-time.Since(began))
	}
}

// watchPull tells the server how a pull request stands, until ctx ends.
func (w *worker) watchPull(ctx context.Context, errand api.PullErrand) {
	for misses := 0; ctx.Err() == nil; sleep(ctx, pullEvery*w.LookEvery) {
		report, err := w.readPull(ctx, errand)
		var trouble string
		switch {
		case err != nil:
			trouble = "The worker can't read the pull request. " + sentence(err)
		case errand.Approved && report.State == api.PullOpen && !report.AutoMerge:
			trouble = "Auto-merge is off, so the forge won't merge it."
		}
		if trouble == "" {
			misses = 0
		} else if misses++; misses >= maxMisses {
			report = api.PullReport{Number: errand.Number, Trouble: trouble}
		} else if err != nil {
			continue
		}
		if err := w.server.ReportPull(ctx, errand.Task, report); api.Final(err) {
			w.Log.Warn("the server refused news of a pull request", "task", errand.Task, "error", err)
		}
	}
}

// readPull also turns off an auto-merge that no pick stands for.
func (w *worker) readPull(ctx context.Context, errand api.PullErrand) (api.PullReport, error) {
	host, err := w.forge(errand.Repo)
	if err != nil {
		return api.PullReport{}, err
	}
	state, err := host.Read(ctx, errand.Number)
	if err != nil || !state.AutoMerge || errand.Approved && state.Head == errand.Commit {
		return state, err
	}
	// The errand may be older than the pick that turned it on, so the server is asked again.
	if now, unsure := w.server.Errands(ctx, api.ErrandQuery{}); unsure == nil && slices.Contains(now.Pulls, errand) {
		err = host.Hold(ctx, errand.Number)
	}
	return state, err
}
