package api

import "time"

// Effect is what a hook's rules ask for an event.
type Effect string

// The effects.
const (
	EffectFile    Effect = "file"    // make a row, or update the open one with its key
	EffectUpdate  Effect = "update"  // update the open row with its key, if there is one
	EffectResolve Effect = "resolve" // withdraw that row, unless it has been approved
	EffectIgnore  Effect = "ignore"
)

// Draft is the row that a hook's rules make of a delivery.
type Draft struct {
	Event  string `json:"event"`
	Effect Effect `json:"effect" enum:"file,update,resolve,ignore"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Key    string `json:"key"`
	Caveat string `json:"caveat,omitempty" doc:"What was amiss with the payload."`
}

// HookPreview asks what a hook would make of a logged delivery, after a patch that is not saved.
type HookPreview struct {
	Delivery string `json:"delivery,omitempty" doc:"Defaults to the latest."`
	HookPatch
}

// DeliveryOutcome is what came of a delivery.
type DeliveryOutcome string

// The outcomes of a delivery.
const (
	DeliveryFiled     DeliveryOutcome = "filed"
	DeliveryUpdated   DeliveryOutcome = "updated"
	DeliveryWithdrawn DeliveryOutcome = "withdrawn"
	DeliveryUnchanged DeliveryOutcome = "unchanged"
	DeliveryIgnored   DeliveryOutcome = "ignored"
	DeliveryDuplicate DeliveryOutcome = "duplicate"
	DeliveryLimited   DeliveryOutcome = "limited"
)

// HookDelivery is an entry in a hook's log.
type HookDelivery struct {
	ID      string          `json:"id"`
	At      time.Time       `json:"at"`
	Event   string          `json:"event"`
	Outcome DeliveryOutcome `json:"outcome" enum:"filed,updated,withdrawn,unchanged,ignored,duplicate,limited"`
	Detail  string          `json:"detail,omitempty"`
	Item    string          `json:"item,omitempty"`
	Size    int             `json:"size" doc:"Of its body, in bytes."`
	Expired bool            `json:"expired,omitempty" doc:"Its payload is gone, so it can't be read or replayed."`
	Replay  bool            `json:"replay,omitempty" doc:"Whether a person replayed it from the log."`
	Payload string          `json:"payload,omitempty" doc:"Its body, clipped to 1 MiB. Lists leave it out."`
}

// HookDeliveries is a hook's log, the newest first.
type HookDeliveries struct {
	Deliveries []HookDelivery `json:"deliveries" nullable:"false"`
}
