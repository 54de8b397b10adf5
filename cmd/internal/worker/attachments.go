package worker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/server/api"
)

// attachments is the people's files that a session has been given.
type attachments struct {
	named []string            // the brief and the answers since, which may name files
	have  map[string]api.File // by name
	bytes int64
}

// fetchAttachments downloads what is new on the task and its asks. The agent
// carries on without what can't be fetched. It reports whether the server kept
// refusing the session's token.
func (s *session) fetchAttachments(ctx context.Context, files *attachments) (tokenRefused bool) {
	var listed []api.File
	err := s.asSession(ctx, "list attachments", func() (err error) {
		listed, err = s.listAttachments(ctx)
		return err
	})
	for _, file := range listed {
		if had := files.have[file.Name]; !file.At.After(had.At) || !files.vetted(file, s.claim.Item.Sponsor) {
			continue
		}
		if files.bytes += file.Size; files.bytes > api.MaxFileTotal {
			err = errors.Join(err, fmt.Errorf("they pass %d MiB together", api.MaxFileTotal>>20))
			break
		}
		failure := s.asSession(ctx, "fetch an attachment", func() error { return s.download(ctx, file) })
		if err = errors.Join(err, failure); failure == nil {
			files.have[file.Name] = file
		}
	}
	if err != nil && ctx.Err() == nil {
		s.note("The worker couldn't fetch all the attachments.", err)
	}
	_, tokenRefused = errors.AsType[notHeldError](err)
	return tokenRefused
}

// listAttachments gives the newest first.
func (s *session) listAttachments(ctx context.Context) ([]api.File, error) {
	answers, err := s.asAgent.Answers(ctx, s.claim.Item.ID, api.AnswerQuery{})
	if err != nil {
		return nil, err
	}
	items := map[string]bool{s.claim.Item.ID: true}
	for _, answer := range answers {
		items[answer.Item] = true
	}
	var all []api.File
	for item := range items {
		files, err := s.asAgent.Files(ctx, item)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(files, func(file api.File) bool { return file.By.Kind != api.ActorPerson })...)
	}
	slices.SortFunc(all, func(a, b api.File) int { return b.At.Compare(a.At) })
	return all, nil
}

// vetted admits a teammate's file only by way of words that have reached the
// agent, and so have passed whatever consent this worker needs.
func (a *attachments) vetted(file api.File, sponsor string) bool {
	if file.By.ID == sponsor {
		return true
	}
	name, err := regexp.Compile(`(^|[^\pL\pN_./-])` + regexp.QuoteMeta(file.Name) + `\.?($|[^\pL\pN_./-])`)
	return err == nil && slices.ContainsFunc(a.named, name.MatchString)
}

// download writes through a root, which no name and no link can lead out of.
func (s *session) download(ctx context.Context, file api.File) error {
	root, err := os.OpenRoot(s.job.Attachments)
	if err != nil {
		return unstorable(file, err)
	}
	defer root.Close()
	const draftName = ".intray-download"
	_ = root.Remove(draftName) // there is none, unless the agent put it there
	draft, err := root.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return unstorable(file, err)
	}
	defer root.Remove(draftName) //nolint:errcheck // it is gone unless the download failed
	if err := errors.Join(s.asAgent.Download(ctx, file.ID, checkout.Bounded(draft, api.MaxFile)), draft.Close()); err != nil {
		return err
	}
	return unstorable(file, errors.Join(root.MkdirAll(path.Dir(file.Name), 0o700), root.Rename(draftName, file.Name)))
}

// unstorable makes an error of the disk's final, so that it is not tried again.
func unstorable(file api.File, err error) error {
	if err == nil {
		return nil
	}
	return api.Invalid("%q can't be stored: %v", file.Name, err)
}

// asSession repeats a call with the session's token, whose refusal says nothing of the worker's.
func (s *session) asSession(ctx context.Context, purpose string, call func() error) error {
	return s.insist(ctx, purpose, func() error { return untilRetaken(http.StatusUnauthorized, call()) })
}
