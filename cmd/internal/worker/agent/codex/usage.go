package codex

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/intray/intray/cmd/internal/worker/agent"
	"github.com/intray/intray/cmd/internal/worker/agent/rpc"
)

type tokens struct{ InputTokens, CachedInputTokens, OutputTokens int64 }

func (t tokens) count() int64 { return t.InputTokens - t.CachedInputTokens + t.OutputTokens }

// count takes a thread's total, which covers its earlier sessions too, and the
// part of it that the last reply added.
func (c *conversation) count(n notice) {
	total, last := n.TokenUsage.Total.count(), n.TokenUsage.Last.count()
	before, seen := c.totals[n.ThreadID]
	c.totals[n.ThreadID] = total
	switch {
	case !seen && n.ThreadID == c.record.ID && n.TurnID != c.turn:
		return // a resumed thread repeats where it was
	case !seen:
		before = total - last
	}
	if total > before {
		c.usage.Tokens += total - before
		c.job.Used(c.usage)
	}
}

type window struct {
	UsedPercent float64
	ResetsAt    int64
}

// rateLimits is one of an account's quotas: the general one, or one that a model has to itself.
type rateLimits struct {
	LimitID            string
	Primary, Secondary *window
}

// hearQuota keeps the general quota's fullest window or, of two that are full, the later to reset.
func (c *conversation) hearQuota(limits rateLimits) {
	if limits.LimitID != "" && limits.LimitID != "codex" {
		c.quotaHidden = true
		return
	}
	var fullest *window
	for _, w := range []*window{limits.Primary, limits.Secondary} {
		if w != nil && (fullest == nil || w.UsedPercent >= fullest.UsedPercent) {
			fullest = w
		}
	}
	if fullest != nil {
		c.quota = agent.Quota{Used: min(fullest.UsedPercent/100, 1), Resets: agent.Instant(fullest.ResetsAt)}
		c.job.Quota(c.quota)
	}
}

// askQuota asks now and then for the general quota while another hides it, since Codex announces only one for each reply.
func (c *conversation) askQuota() error {
	if !c.quotaHidden || time.Since(c.quotaAsked) < time.Minute {
		return nil
	}
	c.quotaHidden, c.quotaAsked = false, time.Now()
	var reply struct{ RateLimits rateLimits }
	err := c.peer.Call("account/rateLimits/read", nil, &reply)
	if _, refused := errors.AsType[*rpc.Error](err); refused {
		return nil // the work matters more than the figure
	}
	c.hearQuota(reply.RateLimits)
	return err
}

// turnError is why a turn failed.
type turnError struct {
	Message string
	Info    json.RawMessage `json:"codexErrorInfo"` // a name, or an object under one
}

func (e turnError) failure(quota agent.Quota) agent.Failure {
	failure := agent.Failure{Words: e.Message}
	var transport map[string]struct{ HTTPStatusCode int }
	_ = json.Unmarshal(e.Info, &transport) // or it is a name
	for _, detail := range transport {
		if failure.Status = detail.HTTPStatusCode; failure.Status == 0 {
			failure.Reason = agent.Passing
		}
	}
	var name string
	_ = json.Unmarshal(e.Info, &name) // or it is an object
	switch name {
	case "usageLimitExceeded":
		if !agent.Unpaid(e.Message) {
			failure.Reason = agent.UsageLimit
		}
		if quota.Used == 1 {
			failure.Resets = quota.Resets
		}
	case "unauthorized", "apiKeySpendLimitExceeded", "projectSpendLimitExceeded", "organizationSpendLimitExceeded":
		failure.Reason = agent.SignedOut
	case "rateLimitExceeded", "serverOverloaded", "internalServerError", "flexUnavailable":
		failure.Reason = agent.Passing
	}
	return failure
}
