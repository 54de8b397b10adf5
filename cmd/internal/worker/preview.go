package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/intray/intray/cmd/internal/worker/checkout"
	"github.com/intray/intray/cmd/internal/worker/process"
	"github.com/intray/intray/server/api"
)

// listenPoll paces the wait for a preview to listen.
const listenPoll = 200 * time.Millisecond

// preview runs one until its time is up or ctx ends, and tells the server how it went.
func (w *worker) preview(ctx context.Context, errand api.PreviewErrand) {
	running, cancel := context.WithTimeout(ctx, min(time.Until(errand.Until), api.PreviewTime))
	defer cancel()
	ended := api.PreviewReport{ID: errand.ID}
	if err := w.servePreview(running, errand); running.Err() == nil {
		ended.Failure = report(err)
	}
	parting, cancel := outlasting(ctx, claimGrace)
	defer cancel()
	w.reportPreview(parting, errand.Task, ended)
}

func (w *worker) reportPreview(ctx context.Context, task string, report api.PreviewReport) {
	_ = w.insist(ctx, "report a preview", func() error { return w.server.ReportPreview(ctx, task, report) }) // or it expires there
}

// servePreview says why the preview has ended.
func (w *worker) servePreview(ctx context.Context, errand api.PreviewErrand) error {
	project := &errand.Project
	if !w.consents(project, errand.Consent) {
		return errNoConsent
	}
	landing := &checkout.Landing{Store: w.staging, Project: project, Task: "preview." + TaskName(errand.ID), Commit: errand.Commit}
	if _, _, err := landing.Landed(ctx); err != nil {
		return err
	}
	get := func(ctx context.Context, to io.Writer) error { return w.server.PreviewCheckpoint(ctx, errand.Task, to) }
	if err := w.withBundle(ctx, get, func(bundle io.Reader) error { return landing.Receive(ctx, bundle) }); err != nil {
		return err
	}
	staged, err := landing.Stage(ctx, checkout.Merge{Result: errand.Commit})
	if err != nil {
		return err
	}
	defer w.staging.Clear(staged) //nolint:errcheck // the next start clears what is left
	port, giveBack, err := w.lendPort(ctx)
	if err != nil {
		return err
	}
	defer giveBack()

	sh := shell{worker: w, project: project, store: w.staging, dir: staged, tree: process.NewTree(w.dir.processes()), port: port, log: func(string) {}}
	if err := sh.copyFiles(ctx); err != nil {
		return err
	}
	if err := sh.timed(ctx, "set-up", project.Setup); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	var announcer sync.WaitGroup
	defer announcer.Wait()
	defer cancel()
	announcer.Go(func() { w.announce(ctx, errand, strconv.Itoa(port)) })
	if err := sh.run(ctx, "preview", project.Preview); err != nil {
		return err
	}
	return errors.New("the preview command has exited. It must stay in the foreground, serving on $PORT")
}

// announce gives the server the preview's address once something listens there.
func (w *worker) announce(ctx context.Context, errand api.PreviewErrand, port string) {
	for sleep(ctx, listenPoll) {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort("localhost", port)); err == nil {
			_ = conn.Close() // nothing was sent
			w.reportPreview(ctx, errand.Task, api.PreviewReport{ID: errand.ID, URL: fmt.Sprintf("http://%s/", net.JoinHostPort(w.PreviewHost, port))})
			return
		}
	}
}
