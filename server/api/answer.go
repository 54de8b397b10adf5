package api

import "time"

// Action is what picking an option does.
type Action string

// The actions.
const (
	ActionReply Action = "reply" // send the option's text to the agent
	ActionMerge Action = "merge" // land the offer's commit
	ActionClose Action = "close" // close the task
)

// Option is one choice in an offer.
type Option struct {
	Text        string `json:"text"`
	Recommended bool   `json:"recommended" required:"false"`
	Action      Action `json:"action,omitempty" enum:"reply,merge,close" doc:"Defaults to reply."`
}

// Offer is the options on an item. A pick names its id, so that it can't land
// on options that the person never saw.
type Offer struct {
	ID      string   `json:"id"`
	Options []Option `json:"options" nullable:"false"`
	Commit  string   `json:"commit,omitempty" doc:"What a merge option would land. Until it is set, at the end of the turn, that option can't be picked."`
}

// NewAnswer is a pick, words, or a pick with words added.
type NewAnswer struct {
	Offer  string `json:"offer,omitempty" doc:"The id of the offer that was shown; required with option."`
	Option int    `json:"option,omitempty" doc:"From 1."`
	Text   string `json:"text,omitempty"`
	HoldMS int    `json:"hold_ms,omitempty" minimum:"0" maximum:"600000" doc:"How long no agent sees the answer, so that undo starts nothing."`
}

// Receipt says how far an answer has come.
type Receipt string

// The receipts.
const (
	ReceiptQueued    Receipt = "queued"
	ReceiptDelivered Receipt = "delivered"
	ReceiptHandled   Receipt = "handled"
	ReceiptWithdrawn Receipt = "withdrawn"
)

// Answer is a person's pick or words.
type Answer struct {
	ID      string    `json:"id"`
	Item    string    `json:"item" doc:"The item that was answered."`
	Option  int       `json:"option,omitempty" doc:"The option picked, from 1."`
	Text    string    `json:"text"`
	By      string    `json:"by" doc:"The person's name."`
	Receipt Receipt   `json:"receipt" enum:"queued,delivered,handled,withdrawn"`
	At      time.Time `json:"at"`
}

// AnswerQuery selects an item's answers.
type AnswerQuery struct {
	After string `query:"after" doc:"An answer's id."`
	Wait  int    `query:"wait" minimum:"0" maximum:"600" doc:"Seconds to wait for one."`
}

// Answers is an item's answers, oldest first.
type Answers struct {
	Answers []Answer `json:"answers" nullable:"false"`
}
