package worker

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/intray/intray/server/api"
)

const (
	// maxWatch is the longest that the watchdog looks away.
	maxWatch = 10 * time.Second
	// maxAction bounds the last action that it quotes.
	maxAction = 300
)

// pulse is an agent's signs of life.
type pulse struct {
	mu         sync.Mutex
	silent     time.Duration
	holds      int
	tool, line string // the last of each in its log
}

func (p *pulse) beat() { p.hear("") }

func (p *pulse) hear(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.silent = 0
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	line = strings.Clone(line[:min(len(line), maxAction+1)])
	if tool, ok := strings.CutPrefix(line, api.LogTool); ok {
		p.tool = tool
	}
	p.line = cmp.Or(line, p.line)
}

// hold excuses silence until the function that it gives is called.
func (p *pulse) hold() func() {
	change := func(by int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.holds, p.silent = p.holds+by, 0
	}
	change(1)
	return func() { change(-1) }
}

// wait counts a while as silent, and gives the silence so far and what came before it.
func (p *pulse) wait(while time.Duration) (silent time.Duration, lastAction string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.holds == 0 {
		p.silent += while
	}
	return p.silent, api.Clip(cmp.Or(p.tool, p.line), maxAction)
}

// watchAgent ends an agent that has gone silent, or that has reached its
// account's reserve. It counts its own looks and reads no clock, so time for
// which the machine slept or the agent was suspended is not silence.
func (s *session) watchAgent(ctx context.Context) {
	every := min(s.Idle/10, s.LookEvery, maxWatch)
	for sleep(ctx, every) {
		if s.lease.lapsed() {
			continue
		}
		if s.account != nil && s.accounts.Reserved(*s.account) {
			s.reportNow(ctx)
			s.end(release("The account has reached the reserve that its owner keeps."))
		}
		switch silent, last := s.pulse.wait(every); {
		case silent <= s.Idle:
		case last == "":
			s.end(stop(fmt.Sprintf("The agent was silent for %s from its start, so it was stopped.", spoken(s.Idle))))
		default:
			s.end(stop(fmt.Sprintf("The agent was silent for %s, so it was stopped. Its last action: %s", spoken(s.Idle), last)))
		}
	}
}

func spoken(length time.Duration) string {
	if length >= 2*time.Minute {
		return fmt.Sprintf("%.0f minutes", length.Minutes())
	}
	return fmt.Sprintf("%.3g seconds", length.Seconds())
}
