package hook

import (
	"context"
	"fmt"
	"time"

	"github.com/intray/intray/db/hookdb"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/inbox"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// What one hook may do in an hour, on all replicas together.
const (
	maxFiled = 100  // new rows
	maxTaken = 1000 // deliveries that reach a row, new or not
)

var overAllowance = fmt.Sprintf("This hook is over its limit of %d new rows, or %d deliveries that reach a row, in an hour.", maxFiled, maxTaken)

// allowance is what a hook has used in the hour that ends at renewsAt.
type allowance struct {
	renewsAt     time.Time
	filed, taken int
	flooded      bool // and people have been told
}

// admits counts a delivery, unless that would pass a limit.
func (a *allowance) admits(now time.Time, files bool) bool {
	if !now.Before(a.renewsAt) {
		*a = allowance{renewsAt: now.Add(time.Hour)}
	}
	if a.taken >= maxTaken || files && a.filed >= maxFiled {
		return false
	}
	if a.taken++; files {
		a.filed++
	}
	return true
}

func (a *allowance) store(b *ledger.Batch, hookID string) {
	row := hookdb.HookSpendParams{WorkspaceID: b.WorkspaceID, ID: hookID, RenewsAt: a.renewsAt, Filed: a.filed, Taken: a.taken, Flooded: a.flooded}
	b.Effect(func(ctx context.Context) error { return hookdb.New(b.DB).HookSpend(ctx, row) })
}

// prepareWarning readies the row that tells of a flood, once for the batch.
func (d *delivery) prepareWarning(ctx context.Context, b *ledger.Batch) (err error) {
	d.warning, err = ledger.Memo(b, "flood "+d.hookID, func() (ledger.Command[api.Filed], error) {
		warning, err := inbox.Filing(item.System, item.Origin{}, api.NewItem{
			Kind: api.KindDigest, Key: "hook-flood/" + d.hookID, Title: "The hook " + d.hook.Name + " is being flooded",
			Body: "Its deliveries are refused for up to an hour. " + overAllowance +
				" Narrow its events, or give it a key so that repeats share a row. The latest can be replayed from its log.",
		})
		if err == nil {
			err = warning.Prepare(ctx, b)
		}
		return warning, err
	})
	return err
}

// limit refuses a delivery, and tells people of the hour's first.
func (d *delivery) limit(b *ledger.Batch) (_ api.HookDelivery, err error) {
	used := &d.hook.allowance
	if d.wait = used.renewsAt.Sub(b.Now); !used.flooded {
		used.flooded = true
		_, err = d.warning.Decide(b)
	}
	return api.HookDelivery{Outcome: api.DeliveryLimited, Detail: overAllowance}, err
}
