package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

const (
	idleWorkers = 1000
	idleWarmUp  = 10 * time.Second // after the last has started
	idleFor     = 3 * api.CalmStatusEvery
)

// idleRow measures what one workspace's workers cost while they have nothing to do, and how soon one of them gets a task.
func idleRow(ctx context.Context, s *server) ([]result, error) {
	return whileIdle(ctx, s, "1,000 idle workers", func(int) string { return workspace })
}

// scatteredRow is idleRow with each worker in a workspace of its own.
func scatteredRow(ctx context.Context, s *server) ([]result, error) {
	return whileIdle(ctx, s, "An idle worker in each of 1,000 workspaces", ownWorkspace)
}

func whileIdle(ctx context.Context, s *server, work string, home func(int) string) ([]result, error) {
	workers, err := s.enrol(ctx, idleWorkers, auth.KindWorker, home)
	if err != nil {
		return nil, err
	}
	owners, err := s.enrol(ctx, idleWorkers, auth.KindPersonal, home)
	if err != nil {
		return nil, err
	}
	idling, stop := context.WithCancel(ctx)
	defer stop()
	group, idling := errgroup.WithContext(idling)
	claimed := make(chan time.Time, wakeSamples)
	for _, worker := range workers {
		idle(idling, group, withOwnConnections(worker), claimed)
		time.Sleep(api.CalmStatusEvery / idleWorkers) // so that their calls are spread evenly
	}
	time.Sleep(idleWarmUp)

	serverBefore, databaseBefore, err := s.cpu(ctx)
	time.Sleep(idleFor)
	server, database, reading := s.cpu(ctx)
	online := checkOnline(ctx, owners)
	took, waking := median(wakeSamples, func() (time.Duration, error) {
		time.Sleep(idleGap)
		start := time.Now()
		if _, err := owners[0].File(idling, api.NewItem{Title: "Wake a worker"}); err != nil {
			return 0, err
		}
		select {
		case <-idling.Done():
			return 0, idling.Err()
		case at := <-claimed:
			<-claimed
			return at.Sub(start), nil
		}
	})
	if idling.Err() != nil {
		return nil, group.Wait()
	}
	return []result{
		{work: work + ": the server", core: (server - serverBefore).Seconds() / idleFor.Seconds()},
		{work: work + ": PostgreSQL", core: (database - databaseBefore).Seconds() / idleFor.Seconds()},
		{work: work + ": filed to claimed", took: took},
	}, cmp.Or(err, reading, online, waking)
}

func checkOnline(ctx context.Context, owners []api.Client) error {
	online := 0
	for _, owner := range slices.CompactFunc(slices.Clone(owners), func(a, b api.Client) bool { return a.Workspace == b.Workspace }) {
		listed, err := owner.Workers(ctx)
		if err != nil {
			return err
		}
		online += len(slices.DeleteFunc(listed, func(w api.Worker) bool { return !w.Online }))
	}
	if online != idleWorkers {
		return fmt.Errorf("%d workers are online", online)
	}
	return nil
}

// idle makes the calls of a daemon that has no work, at the same pace. Given a
// session, it finishes it at once, and sends the times of both the claim and the finish.
func idle(ctx context.Context, group *errgroup.Group, worker *api.Client, claimed chan<- time.Time) {
	status := api.WorkerStatus{
		Version: "bench", Host: "build.example.com", StartedAt: time.Now(), Slots: 2, Lands: true, Calm: true,
		Runtimes: []api.Runtime{{Name: api.RuntimeClaude, Version: "2.1.0", Models: []string{"opus", "sonnet"}, Steering: true, Approvals: true, Resume: true}},
	}
	var seen string
	reported := make(chan struct{})
	introduce := sync.OnceFunc(func() { close(reported) })
	for _, call := range []func() error{
		func() error {
			_, err := worker.ReportStatus(ctx, status)
			introduce()
			time.Sleep(api.CalmStatusEvery)
			return err
		},
		func() error {
			<-reported
			claim, err := worker.Once(auth.NewToken(auth.KindWorker).ID).Claim(ctx, api.ClaimRequest{Runtimes: []string{api.RuntimeClaude}, Lands: true, Wait: api.ClaimWait})
			if claim != nil {
				claimed <- time.Now()
				_, err = worker.Finish(ctx, claim.ID, api.Finish{Outcome: api.StateDone, Result: "There was nothing to do."})
				claimed <- time.Now()
			}
			return err
		},
		func() error {
			errands, err := worker.Errands(ctx, api.ErrandQuery{Seen: seen, Wait: api.ErrandWait})
			seen = errands.Tag
			return err
		},
	} {
		group.Go(func() (err error) {
			for err == nil {
				err = call()
			}
			return err
		})
	}
}
