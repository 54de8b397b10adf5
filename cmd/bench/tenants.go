package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
)

const (
	tenants  = 1000
	quietGap = 5 * time.Millisecond
)

// enrol makes n people, and a token of one kind for each, in the workspaces that name gives them.
func (s *server) enrol(ctx context.Context, n int, kind auth.Kind, name func(int) string) ([]api.Client, error) {
	pool, err := pgxpool.New(ctx, s.databaseURL)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	all := slices.Repeat([]api.Client{s.owner}, n)
	for i := range all {
		member, err := auth.Enrol(ctx, pool, fmt.Sprintf("member%d@example.com", i), name(i), auth.RoleOwner)
		if err != nil {
			return nil, err
		}
		token, err := auth.Issue(ctx, pool, auth.Grant{Member: member, Kind: kind, Name: fmt.Sprint(kind, i), Shared: kind == auth.KindWorker})
		if err != nil {
			return nil, err
		}
		all[i].Workspace, all[i].Token = name(i), token.Secret
	}
	return all, nil
}

func ownWorkspace(i int) string { return fmt.Sprint("team-", i) }

// patchAlone files an item and patches it until the deadline. It gives each patch and its time.
func patchAlone(c *conn, deadline time.Time, gap time.Duration) (patches []patch, times []time.Duration, err error) {
	reply, err := c.call(http.MethodPost, "/items", `{"title":"Make the import accept a byte order mark"}`)
	for id := firstID(reply); err == nil && time.Now().Before(deadline); time.Sleep(gap) {
		p, start := patch{id, fmt.Sprint("Patch ", len(patches))}, time.Now()
		if err = p.send(c); err == nil {
			patches, times = append(patches, p), append(times, time.Since(start))
		}
	}
	return patches, times, err
}

// tenantsRow times one writer in each of many workspaces, where no two writes can share a batch.
func tenantsRow(duration time.Duration) row {
	return func(ctx context.Context, s *server) ([]result, error) {
		agents, err := s.enrol(ctx, tenants, auth.KindAgent, ownWorkspace)
		if err != nil {
			return nil, err
		}
		patches, start := make([][]patch, tenants), time.Now()
		err = asEach(ctx, agents, func(i int, c *conn) (err error) {
			patches[i], _, err = patchAlone(c, start.Add(duration), 0)
			return err
		})
		results := []result{{work: "Patches in 1,000 workspaces at once", perSecond: rate(len(slices.Concat(patches...)), start)}}
		err = cmp.Or(err, s.crash(ctx))
		for i := 0; i < tenants && err == nil; i++ {
			agents[i].URL = s.owner.URL
			err = checkStored(ctx, &agents[i], patches[i])
		}
		return results, err
	}
}

// floodRow times a quiet workspace's writes while another's clients write as fast as they can.
func floodRow(duration time.Duration) row {
	return func(ctx context.Context, s *server) ([]result, error) {
		ids, err := fileTasks(ctx, s.agent, items)
		quiet, enrolling := s.enrol(ctx, 1, auth.KindAgent, ownWorkspace)
		if err := cmp.Or(err, enrolling); err != nil {
			return nil, err
		}
		var (
			flood, trickle []patch
			times          []time.Duration
		)
		deadline, flooded := time.Now().Add(duration), make(chan error)
		go func() {
			var err error
			flood, err = patchUntil(ctx, ids, deadline, s.agent)
			flooded <- err
		}()
		err = asEach(ctx, quiet, func(_ int, c *conn) (err error) {
			trickle, times, err = patchAlone(c, deadline, quietGap)
			return err
		})
		if err := errors.Join(err, <-flooded, s.checkSurvives(ctx, flood)); err != nil {
			return nil, err
		}
		slices.Sort(times)
		quiet[0].URL = s.owner.URL
		return []result{{work: "A quiet workspace's write while another floods, p99", took: times[len(times)*99/100]}}, checkStored(ctx, &quiet[0], trickle)
	}
}
