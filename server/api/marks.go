package api

import "time"

// Marks is what one person has noted on an item. It is in their own reads, never in the stream.
type Marks struct {
	Mentioned    bool      `json:"mentioned,omitempty" doc:"A comment named me. Under scope=mine the row is in my inbox until I act on it or dismiss it."`
	SnoozedUntil time.Time `json:"snoozed_until,omitzero" doc:"Under scope=mine the row is in later until then, or until it enters the inbox anew."`
}

// MarksPatch changes the marks that it sets.
type MarksPatch struct {
	Mentioned    *bool      `json:"mentioned,omitempty" doc:"False dismisses a mention."`
	SnoozedUntil *time.Time `json:"snoozed_until,omitempty" doc:"A time that has passed ends the snooze."`
}

// TimeQuery asks what a typed time means.
type TimeQuery struct {
	Text string `query:"text" required:"true" maxLength:"100" doc:"Such as 2h, tomorrow 9 or mon."`
	Zone string `query:"zone" required:"true" maxLength:"100" doc:"An IANA time zone, such as Europe/Paris."`
}

// Time is the reply to a TimeQuery.
type Time struct {
	At time.Time `json:"at"`
}
