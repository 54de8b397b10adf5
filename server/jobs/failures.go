package jobs

import (
	"context"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// OnFailure has note told of each attempt at a job that fails. Call it before any job is queued.
func (s *Service) OnFailure(note func(kind string)) {
	s.config.ErrorHandler = failures{s.config.Logger, note}
}

type failures struct {
	log  *slog.Logger
	note func(kind string)
}

func (f failures) HandleError(ctx context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	f.log.WarnContext(context.WithoutCancel(ctx), "A background job failed", "kind", job.Kind, "error", err)
	f.note(job.Kind)
	return nil
}

// HandlePanic leaves the logging to River.
func (f failures) HandlePanic(_ context.Context, job *rivertype.JobRow, _ any, _ string) *river.ErrorHandlerResult {
	f.note(job.Kind)
	return nil
}
