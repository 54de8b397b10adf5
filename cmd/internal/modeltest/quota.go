package modeltest

import (
	"encoding/json"
	"net/http"
)

// SecondQuota tells Codex, beside a Quota, of a nearly unused one that a model has to itself.
func (m *Model) SecondQuota(step Step) Step {
	return func(request Request) Reply {
		reply := step(request)
		reply.second = true
		m.general.Store(&reply)
		return reply
	}
}

// usage gives Codex the Quota that SecondQuota last went with.
func (m *Model) usage(w http.ResponseWriter, r *http.Request) {
	general := m.general.Load()
	if general == nil {
		http.NotFound(w, r)
		return
	}
	window := object{"used_percent": int(general.used * 100), "limit_window_seconds": 18_000, "reset_after_seconds": 0, "reset_at": general.resets.Unix()}
	limit := object{"allowed": true, "limit_reached": false, "primary_window": window}
	_ = json.NewEncoder(w).Encode(object{"plan_type": "pro", "rate_limit": limit}) // the agent may have gone
}
