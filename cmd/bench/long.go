package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/intray/intray/server/api"
)

const (
	threadEvents = 10_000
	logLines     = 100_000
	diffLines    = 20_000
	diffFiles    = 100
)

// longRow times the opening of very long things in Chromium, and checks that each shows.
func longRow(ctx context.Context, s *server) (results []result, err error) {
	thread, err := longThread(ctx, s)
	log, logging := longLog(ctx, s)
	diff, diffing := longDiff(ctx, s)
	if err := cmp.Or(err, logging, diffing); err != nil {
		return nil, err
	}
	ctx, closeBrowser, err := s.openBrowser(ctx)
	if err != nil {
		return nil, err
	}
	defer closeBrowser()
	for _, page := range []struct{ work, item, shows string }{
		{"a thread of 10,000 events", thread, "The last word"},
		{"a log of 100,000 lines", log, fmt.Sprint("line ", logLines-1)},
		{"a diff of 20,000 lines", diff + "?diff=all", "file0.go"},
	} {
		took, err := s.timeLoad(ctx, "/items/"+page.item)
		text, reading := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.textContent"))
		if err := cmp.Or(err, reading); err != nil {
			return nil, err
		}
		if !strings.Contains(text, page.shows) {
			return nil, fmt.Errorf("the page of %s lacks %q", page.work, page.shows)
		}
		results = append(results, result{work: "Page: " + page.work + ", median", took: took})
	}
	return results, nil
}

func longThread(ctx context.Context, s *server) (string, error) {
	task, err := s.agent.File(ctx, api.NewItem{Title: "A long thread"})
	if err != nil {
		return "", err
	}
	err = inParallel(ctx, s.owner, func(client int, c *conn) (err error) {
		for i := client; i < threadEvents && err == nil; i += clients {
			_, err = c.call(http.MethodPost, "/items/"+task.ID+"/comments", `{"text":"`+sentence(i, 40)+`"}`)
		}
		return err
	})
	_, last := s.owner.Comment(ctx, task.ID, api.NewComment{Text: "The last word"})
	return task.ID, cmp.Or(err, last)
}

// running files a task and claims it.
func (s *server) running(ctx context.Context, in api.NewItem) (*api.Claim, error) {
	if _, err := s.owner.File(ctx, in); err != nil {
		return nil, err
	}
	return s.worker.Claim(ctx, api.ClaimRequest{Lands: true, Wait: int(time.Minute.Seconds())})
}

func longLog(ctx context.Context, s *server) (string, error) {
	session, err := s.running(ctx, api.NewItem{Title: "A long log"})
	if err != nil {
		return "", err
	}
	for log := (api.Log{}); log.Offset < logLines && err == nil; log.Offset += api.MaxLogLines {
		log.Lines = log.Lines[:0]
		for i := log.Offset; i < log.Offset+api.MaxLogLines; i++ {
			log.Lines = append(log.Lines, fmt.Sprint("line ", i, " ", sentence(i, 12)))
		}
		err = s.worker.WriteLog(ctx, session.ID, log)
	}
	_, finishing := s.worker.Finish(ctx, session.ID, api.Finish{Outcome: api.StateDone, Result: "It ran."})
	return session.Item.ID, cmp.Or(err, finishing)
}

func longDiff(ctx context.Context, s *server) (string, error) {
	if _, err := s.owner.CreateProject(ctx, api.Project{Slug: "shop", Repo: "https://example.com/shop.git"}); err != nil {
		return "", err
	}
	session, err := s.running(ctx, api.NewItem{Title: "A long diff", Project: "shop"})
	if err != nil {
		return "", err
	}
	base, commit := strings.Repeat("a", 40), strings.Repeat("b", 40)
	var patch strings.Builder
	for file := range diffFiles {
		fmt.Fprintf(&patch, "diff --git a/file%[1]d.go b/file%[1]d.go\nnew file mode 100644\nindex %040[2]d..%040[3]d\n--- /dev/null\n+++ b/file%[1]d.go\n@@ -0,0 +1,%[4]d @@\n",
			file, 0, file+1, diffLines/diffFiles)
		for line := range diffLines / diffFiles {
			fmt.Fprintf(&patch, "+var %s = call(%d, %q)\n", word(line), line, sentence(line, 4))
		}
	}
	const bundle = "The server keeps a checkpoint without reading it."
	err = cmp.Or(
		s.worker.PutCheckpoint(ctx, session.ID, api.Checkpoint{Base: base, Commit: commit, Size: int64(len(bundle))}, strings.NewReader(bundle)),
		s.worker.PutDiff(ctx, session.ID, api.DiffUpload{Base: base, Commit: commit, Size: int64(patch.Len())}, strings.NewReader(patch.String())))
	_, finishing := s.worker.Finish(ctx, session.ID, api.Finish{Outcome: api.StateDone, Result: "It is ready."})
	return session.Item.ID, cmp.Or(err, finishing)
}
