package api

import "time"

// ChannelKind is a way of sending notifications.
type ChannelKind string

// The kinds of channel. A webhook is the workspace's, and the rest are a person's own.
const (
	ChannelSlack   ChannelKind = "slack"
	ChannelEmail   ChannelKind = "email"
	ChannelPush    ChannelKind = "push"
	ChannelWebhook ChannelKind = "webhook"
)

// NewChannel adds a place for notifications to go. Email needs only its kind.
type NewChannel struct {
	Kind      ChannelKind `json:"kind" enum:"slack,email,push,webhook"`
	URL       string      `json:"url,omitempty" doc:"A webhook's receiver, or a push subscription's endpoint."`
	Keys      PushKeys    `json:"keys,omitzero" required:"false"`
	SlackUser string      `json:"slack_user,omitempty" doc:"A Slack member ID, to which a code is sent."`
}

// PushKeys is the keys of a browser's push subscription, in base64url.
type PushKeys struct {
	P256dh string `json:"p256dh"`
	Auth   string `json:"auth"`
}

// Channel is a place where notifications go.
type Channel struct {
	ID        string      `json:"id"`
	Kind      ChannelKind `json:"kind" enum:"slack,email,push,webhook"`
	Address   string      `json:"address" doc:"An email, a Slack member ID, or the host of a URL."`
	Confirmed bool        `json:"confirmed" doc:"False while a Slack link waits for its code."`
	Current   bool        `json:"current,omitempty" doc:"It is the push subscription of the browser that asks."`
	Secret    string      `json:"secret,omitempty" doc:"What a webhook is signed with. Shown once."`
}

// Confirmation is the code that was sent to a Slack user.
type Confirmation struct {
	Code string `json:"code"`
}

// Notifications is how the caller is notified.
type Notifications struct {
	Channels []Channel  `json:"channels" nullable:"false" doc:"The caller's own and, for an admin, the webhooks."`
	Quiet    QuietHours `json:"quiet_hours"`
	Email    bool       `json:"email" doc:"The server can send mail."`
	Slack    bool       `json:"slack" doc:"The workspace has a Slack app."`
}

// QuietHours is when a person's notifications are held. With neither time, there are none.
type QuietHours struct {
	From  string `json:"from,omitempty" doc:"Such as 22:00."`
	Until string `json:"until,omitempty" doc:"Such as 07:30."`
	Zone  string `json:"zone,omitempty" doc:"Such as Europe/Paris. Defaults to UTC."`
}

// SlackApp is the credentials of a workspace's Slack app. They are never shown again.
type SlackApp struct {
	BotToken      string `json:"bot_token"`
	SigningSecret string `json:"signing_secret"`
}

// PushKey is what a browser subscribes with.
type PushKey struct {
	Key string `json:"key" doc:"The server's public VAPID key, in base64url."`
}

// NotificationState says how far a notification has come.
type NotificationState string

// The states of a notification.
const (
	NotificationWaiting NotificationState = "waiting" // for a burst to end, its person to leave the page, or the morning
	NotificationSending NotificationState = "sending" // also between attempts
	NotificationSent    NotificationState = "sent"
	NotificationFailed  NotificationState = "failed"
	NotificationSkipped NotificationState = "skipped" // it was no longer needed
)

// Notification is one message to one channel.
type Notification struct {
	ID       string            `json:"id" doc:"A webhook's webhook-id."`
	Kind     ChannelKind       `json:"kind" enum:"slack,email,push,webhook"`
	Address  string            `json:"address"`
	Items    []string          `json:"items" nullable:"false" doc:"Up to 20 of the items that caused it."`
	Test     bool              `json:"test,omitempty"`
	State    NotificationState `json:"state" enum:"waiting,sending,sent,failed,skipped"`
	Attempts int               `json:"attempts"`
	Detail   string            `json:"detail" doc:"Why the last attempt failed, or why none was made."`
	At       time.Time         `json:"at"`
}

// NotificationLog is the latest notifications, newest first.
type NotificationLog struct {
	Deliveries []Notification `json:"deliveries" nullable:"false"`
	KeepDays   int            `json:"keep_days,omitempty" doc:"Entries older than this have expired."`
}

// WebhookEvent is the body of an outbound webhook.
type WebhookEvent struct {
	Type      string      `json:"type"` // test, or inbox. and then entered, assigned, escalated or mentioned
	Timestamp time.Time   `json:"timestamp"`
	Data      WebhookData `json:"data"`
}

// WebhookData is what a WebhookEvent is about. A test has no item.
type WebhookData struct {
	Workspace string `json:"workspace"`
	URL       string `json:"url"`
	Item      *Item  `json:"item,omitempty"`
}

// Digests is when a workspace's digests are made.
type Digests struct {
	Times []string  `json:"times" nullable:"false" doc:"Up to two times of day, such as 09:00. None switches digests off."`
	Zone  string    `json:"zone,omitempty" doc:"Defaults to UTC."`
	Next  time.Time `json:"next,omitzero" required:"false" readOnly:"true"`
}
