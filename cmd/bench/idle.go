package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

const (
	idleWorkers = 1000
	idleWarmUp  = 20 * time.Second // they start over the first half of it
	idleFor     = time.Minute
)

// idleRow measures what one workspace's workers cost while they have nothing to do.
func idleRow(ctx context.Context, s *server) ([]result, error) {
	workers, err := s.enrol(ctx, idleWorkers, auth.KindWorker, func(int) string { return workspace })
	if err != nil {
		return nil, err
	}
	idling, stop := context.WithCancel(ctx)
	defer stop()
	group, idling := errgroup.WithContext(idling)
	for _, worker := range workers {
		idle(idling, group, withOwnConnections(worker))
		time.Sleep(idleWarmUp / 2 / idleWorkers)
	}
	time.Sleep(idleWarmUp / 2)

	serverBefore, databaseBefore, err := s.cpu(ctx)
	time.Sleep(idleFor)
	server, database, reading := s.cpu(ctx)
	listed, listing := s.owner.Workers(ctx)
	if idling.Err() != nil {
		return nil, group.Wait()
	}
	if err := cmp.Or(err, reading, listing); err != nil {
		return nil, err
	}
	if online := len(slices.DeleteFunc(listed, func(w api.Worker) bool { return !w.Online })); online != idleWorkers {
		return nil, fmt.Errorf("%d workers are online", online)
	}
	return []result{
		{work: "1,000 idle workers: the server", core: (server - serverBefore).Seconds() / idleFor.Seconds()},
		{work: "1,000 idle workers: PostgreSQL", core: (database - databaseBefore).Seconds() / idleFor.Seconds()},
	}, nil
}

// idle makes the calls of a daemon that has no work, at the same pace.
func idle(ctx context.Context, group *errgroup.Group, worker *api.Client) {
	status := api.WorkerStatus{
		Version: "bench", Host: "build.example.com", StartedAt: time.Now(), Slots: 2, Lands: true,
		Runtimes: []api.Runtime{{Name: api.RuntimeClaude, Version: "2.1.0", Models: []string{"opus", "sonnet"}, Steering: true, Approvals: true, Resume: true}},
	}
	var seen string
	for _, call := range []func() error{
		func() error {
			_, err := worker.ReportStatus(ctx, status)
			time.Sleep(api.StatusEvery)
			return err
		},
		func() error {
			_, err := worker.Once(auth.NewToken(auth.KindWorker).ID).Claim(ctx, api.ClaimRequest{Runtimes: []string{api.RuntimeClaude}, Lands: true, Wait: api.ClaimWait})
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
