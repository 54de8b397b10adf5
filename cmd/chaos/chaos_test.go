package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
)

// faultKinds is the size of a deck.
const faultKinds = 18

func shortRun(t *testing.T, binary string, tasks, faults int) options {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "") //nolint:usetesting // a test's own directory has too long a name for a socket
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.Remove(dir), "the run should leave no file behind") })
	return options{
		Binary: binary, Seed: 1, Tasks: tasks, Faults: faults, Lease: 2 * time.Second, Patience: 3 * time.Minute,
		Dir: dir, PostgresBin: os.Getenv("INTRAY_POSTGRES_BIN"),
	}
}

func brokenBy(violations []violation) (broken []guarantee) {
	for _, v := range violations {
		broken = append(broken, v.broken)
	}
	return broken
}

func TestNothingIsLostUnderEveryKindOfFault(t *testing.T) {
	t.Parallel()
	seen, err := run(t.Context(), shortRun(t, soundBinary(t), 40, faultKinds), t.Output())
	require.NoError(t, err)
	violations := seen.check()
	report := seen.report(violations)
	t.Log(report)
	require.Empty(t, violations)
	assert.Contains(t, report, "40 tasks under 18 faults of 18 kinds")

	// Each check must object to evidence that has been spoiled for it.
	handled := slices.IndexFunc(seen.answers, func(a answer) bool { return a.Receipt == api.ReceiptHandled && markPattern.MatchString(a.Text) })
	pick := slices.IndexFunc(seen.journal, func(e entry) bool { return e.Offer != "" })
	forget := func(kind fact) func(*evidence) {
		return func(e *evidence) {
			e.journal = slices.DeleteFunc(e.journal, func(line entry) bool { return line.Fact == kind })
		}
	}
	for name, spoiling := range map[string]struct {
		broken guarantee
		spoil  func(*evidence)
	}{
		"a lost write":      {writesOnce, func(e *evidence) { e.journal = append(e.journal, entry{Fact: acknowledged, Mark: newMark()}) }},
		"a doubled write":   {writesOnce, func(e *evidence) { e.answers = append(e.answers, e.answers[handled]) }},
		"two winning picks": {writesOnce, func(e *evidence) { e.journal = append(e.journal, e.journal[pick]) }},
		"a lost undo": {writesOnce, func(e *evidence) {
			e.journal = append(e.journal, entry{Fact: undone, Mark: markPattern.FindString(e.answers[handled].Text)})
		}},
		"a session left running": {oneWriter, func(e *evidence) { e.sessions[0].State = api.StateRunning }},
		"an unread answer":       {answersDelivered, forget(read)},
		"a forgotten answer":     {answersDelivered, func(e *evidence) { e.answers[handled].Receipt = api.ReceiptQueued }},
		"a lost result":          {workKept, forget(printed)},
		"a lost file": {workKept, func(e *evidence) {
			e.journal = append(e.journal, entry{Fact: found, Session: item.SessionID(e.sessions[0].Item, 1000)})
		}},
		"a gap in a stream":   {streamsWhole, func(e *evidence) { e.streams[0] = e.streams[0][1:] }},
		"a stream that stops": {streamsWhole, func(e *evidence) { e.streams[0] = e.streams[0][:1] }},
		"a stranded task":     {nothingStranded, func(e *evidence) { e.rows[0].Lane = api.LaneLater }},
		"a process":           {noProcessLeft, func(e *evidence) { e.processes = map[int32][]string{1: {daemonName}} }},
		"a changed row":       {rowsTrue, func(e *evidence) { e.rows[0].Note = "Not in any event." }},
	} {
		spoiled := *seen
		spoiled.journal, spoiled.streams = slices.Clone(seen.journal), slices.Clone(seen.streams)
		spoiled.rows, spoiled.answers, spoiled.sessions = slices.Clone(seen.rows), slices.Clone(seen.answers), slices.Clone(seen.sessions)
		spoiling.spoil(&spoiled)
		assert.Contains(t, brokenBy(spoiled.check()), spoiling.broken, name)
	}
}

func TestTheCheckerCatchesABrokenIntray(t *testing.T) {
	t.Parallel()
	seen, err := run(t.Context(), shortRun(t, brokenBinary(t), 7, 0), t.Output())
	require.NoError(t, err)
	report := seen.report(seen.check())
	assert.Regexp(t, `seed 1: event \d+ is by the session \w+-\d+, but \w+-\d+ had been claimed`, report)
	assert.Regexp(t, `seed 1: stream 4 was right up to change \d+, and then got`, report)
	assert.Regexp(t, `seed 1: the answer \w+ for \w+ is handled, but no session that finished had read it`, report)
	assert.Regexp(t, `seed 1: \w+ counts \d+ items .* but holds \d+`, report)
}

// interrupter ends a run when it reports a certain fault.
type interrupter struct {
	fault     string
	interrupt context.CancelFunc
}

func (i interrupter) Write(line []byte) (int, error) {
	if strings.Contains(string(line), i.fault) {
		i.interrupt()
	}
	return len(line), nil
}

func TestAnInterruptedRunLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	opts := shortRun(t, soundBinary(t), 40, faultKinds)
	_, err := run(ctx, opts, interrupter{"Abandon a transaction", interrupt})
	require.ErrorIs(t, err, context.Canceled)

	all, err := process.Processes()
	require.NoError(t, err)
	for _, p := range all {
		if parent, _ := p.Ppid(); int(parent) == os.Getpid() {
			settings, _ := p.Environ()
			assert.NotContains(t, strings.Join(settings, " "), opts.Dir+"/", "a server or a worker is left")
		}
		command, _ := p.Cmdline()
		assert.NotContains(t, command, opts.Dir+"/")
	}
}
