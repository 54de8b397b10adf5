package cli

import (
	"fmt"

	"github.com/intray/intray/server/retention"
)

const maxKeepDays = 36_500

// retentionFlags is retention.Days, as serve takes it.
type retentionFlags struct {
	Logs        int `name:"keep-logs-days" help:"Sessions' logs, once their task is done." default:"90"`
	Checkpoints int `name:"keep-checkpoints-days" help:"A task's work and its diffs, once it is done." default:"180"`
	Mentions    int `name:"keep-mentions-days" help:"Unread mentions, once their item is done." default:"180"`
	Payloads    int `name:"keep-payloads-days" help:"The bodies of inbound webhooks." default:"30"`
	Deliveries  int `name:"keep-deliveries-days" help:"The log of notifications and outbound webhooks." default:"30"`
}

func (f retentionFlags) validate() error {
	for _, days := range []int{f.Logs, f.Checkpoints, f.Mentions, f.Payloads, f.Deliveries} {
		if days < 0 || days > maxKeepDays {
			return fmt.Errorf("a --keep flag takes from 1 to %d days, or 0 for ever, not %d", maxKeepDays, days)
		}
	}
	return nil
}

func (f retentionFlags) days() retention.Days { return retention.Days(f) }
