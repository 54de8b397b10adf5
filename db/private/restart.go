package private

import (
	"context"
	"log/slog"
	"time"
)

// restartWait doubles from the first to the last while the server fails to start, as it does on a full disk.
const firstRestartWait, lastRestartWait = time.Second, 8 * time.Second

// KeepRunning starts a server from Start again whenever it ends, at the same
// URL, until ctx ends. It must have returned before Close is called.
func (s *Server) KeepRunning(ctx context.Context, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.Exited():
		}
		log.Error("The private database has stopped; starting it again", "log", s.process.logPath, "error", s.process.err)
		for wait := firstRestartWait; ; wait = min(2*wait, lastRestartWait) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			err := s.restart(ctx)
			if ctx.Err() != nil {
				return
			}
			if err == nil {
				log.Info("The private database is running again")
				break
			}
			log.Warn("The private database does not start; check its disk for space", "log", s.process.logPath, "error", err)
		}
	}
}

// restart leaves the lock files to PostgreSQL, which refuses to start while any process of the last run remains.
func (s *Server) restart(ctx context.Context) error {
	next, err := s.cluster.launch()
	if err != nil {
		return err
	}
	s.process = next
	if err = next.awaitReady(ctx, s.URL()); err != nil {
		_ = next.stop() // its log has the cause
	}
	return err
}
