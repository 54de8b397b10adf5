package claude

import (
	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/server/api"
)

type tokens struct {
	Input        int64 `json:"input_tokens"`
	CacheWritten int64 `json:"cache_creation_input_tokens"`
	Output       int64 `json:"output_tokens"`
}

// meter adds up a session's usage. Tokens are reported for each reply, several
// times as it grows. Cost comes at the end of a turn, for the whole conversation.
type meter struct {
	job    agent.Job
	record *agent.Conversation
	usage  api.Usage
	latest map[string]message // the current reply of the agent and of each subagent
}

func newMeter(job agent.Job, record *agent.Conversation) *meter {
	return &meter{job: job, record: record, latest: map[string]message{}}
}

// count takes a reply's usage so far. With no id, it is the parent's current reply.
func (m *meter) count(parent, id string, now tokens) {
	reply := m.latest[parent]
	if id != "" && id != reply.ID {
		reply = message{ID: id}
	}
	was := reply.Usage
	now = tokens{max(was.Input, now.Input), max(was.CacheWritten, now.CacheWritten), max(was.Output, now.Output)}
	m.latest[parent] = message{ID: reply.ID, Usage: now}
	if now != was {
		m.usage.Tokens += now.Input + now.CacheWritten + now.Output - was.Input - was.CacheWritten - was.Output
		m.job.Used(m.usage)
	}
}

func (m *meter) charge(total float64) {
	if total > 0 {
		m.usage.Cost = m.record.Charge(total)
		m.job.Used(m.usage)
	}
}

// rateLimit is the state of a subscription's quotas.
type rateLimit struct {
	window
	Status  string            `json:"status"`
	Overage bool              `json:"isUsingOverage"`
	Windows map[string]window `json:"unifiedWindows"`
}

type window struct {
	Used   float64 `json:"utilization"`
	Resets int64   `json:"resetsAt"`
}

func (r rateLimit) reached() bool { return r.Status == "rejected" && !r.Overage }

// fullest reports false if the provider gave no figure.
func (r rateLimit) fullest() (agent.Quota, bool) {
	fullest := r.window
	if r.reached() {
		fullest.Used = 1
	}
	for _, w := range r.Windows {
		if w.Used > fullest.Used {
			fullest = w
		}
	}
	return agent.Quota{Used: min(fullest.Used, 1), Resets: agent.Instant(fullest.Resets)}, fullest.Used > 0 || len(r.Windows) > 0
}
