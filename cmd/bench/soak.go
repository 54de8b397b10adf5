package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	soakLaps     = 10
	soakSessions = 2000 // in each lap
)

// soakRow keeps a server under full load in laps, and shows the second and the last.
// Each lap runs some sessions and then patches, with 100 streams listening.
func soakRow(duration time.Duration) row {
	return func(ctx context.Context, s *server) (results []result, err error) {
		ids, err := fileTasks(ctx, s.agent, items)
		if err != nil {
			return nil, err
		}
		for lap := 1; lap <= soakLaps; lap++ {
			deadline := time.Now().Add(duration / soakLaps)
			if _, err := fileTasks(ctx, s.owner, soakSessions); err != nil {
				return nil, err
			}
			if err := runSessions(ctx, s, soakSessions); err != nil {
				return nil, err
			}
			perSecond, err := soakLap(ctx, s, ids, deadline)
			memory, reading := s.memory(ctx)
			if err := cmp.Or(err, reading); err != nil {
				return nil, err
			}
			if lap == 2 || lap == soakLaps {
				at := fmt.Sprint("Soak, at ", duration/soakLaps*time.Duration(lap))
				results = append(results, result{work: at + ": patches to 100 streams", perSecond: perSecond}, result{work: at + ": memory", memory: memory})
			}
		}
		return results, checkLanes(ctx, s, api.Counts{Inbox: items + soakLaps*soakSessions})
	}
}

// soakLap checks only that the streams got one change for each patch. They are sent nothing before it is stored.
func soakLap(ctx context.Context, s *server, ids []string, deadline time.Time) (perSecond float64, err error) {
	audience, err := openStreams(ctx, 100, &s.owner)
	if err != nil {
		return 0, err
	}
	defer audience.close()
	start := time.Now()
	patches, err := patchUntil(ctx, ids, deadline, s.agent)
	if err == nil {
		err = audience.await(len(patches))
	}
	return rate(len(patches), start), err
}
