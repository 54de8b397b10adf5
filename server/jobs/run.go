package jobs

import (
	"context"
	"log/slog"
	"time"
)

// Run works jobs until ctx ends, which also ends the contexts of those under way. They run again later.
func (s *Service) Run(ctx context.Context) {
	for ctx.Err() == nil {
		client, err := s.client()
		if err == nil {
			err = client.Start(ctx)
		}
		if err == nil {
			<-client.Stopped()
			return
		}
		s.config.Logger.ErrorContext(ctx, "Background jobs could not start; trying again", "error", err)
		select {
		case <-ctx.Done():
		case <-time.After(restartWait):
		}
	}
}

// troubles passes on warnings and errors, but not those that come of being told to stop.
type troubles struct{ slog.Handler }

func (t troubles) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && ctx.Err() == nil && t.Handler.Enabled(ctx, level)
}
