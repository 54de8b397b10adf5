package cli

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/intray/intray/server"
	"github.com/intray/intray/server/notify"
)

// notificationFlags is part of serve.
type notificationFlags struct {
	AllowOutbound []string      `placeholder:"CIDR" help:"A network that webhooks, push and Slack calls may reach although it is not public, such as 10.0.0.0/8 or 127.0.0.1."`
	SMTPURL       string        `name:"smtp-url" placeholder:"URL" help:"The mail server, as smtp://user:password@host:587 (STARTTLS), smtps:// (TLS) or smtp+plain:// (neither)."`
	SMTPFrom      string        `name:"smtp-from" placeholder:"ADDRESS" help:"The address that mail comes from."`
	SlackAPI      string        `name:"slack-api" default:"https://slack.com/api/" placeholder:"URL" help:"Slack's Web API."`
	NotifyAfter   time.Duration `default:"30s" help:"How long a person's notification waits for more rows, so that a burst becomes one."`
}

func (f notificationFlags) validate() error {
	_, err := f.read()
	return err
}

func (f notificationFlags) configure(config *server.Config) (err error) {
	config.Notify, err = f.read()
	return err
}

func (f notificationFlags) read() (config notify.Config, err error) {
	config = notify.Config{SlackAPI: f.SlackAPI, Gather: f.NotifyAfter}
	if f.NotifyAfter < 0 || f.NotifyAfter > time.Hour {
		return config, errors.New("--notify-after is from 0s to 1h")
	}
	for _, text := range f.AllowOutbound {
		var allowed network
		if allowed.UnmarshalText([]byte(text)) != nil {
			return config, fmt.Errorf("--allow-outbound takes an address or a network such as 10.0.0.0/8, and %q is neither", text)
		}
		config.Guard = append(config.Guard, netip.Prefix(allowed))
	}
	if _, err := config.Guard.Host(f.SlackAPI); err != nil {
		return config, fmt.Errorf("--slack-api: %w", err)
	}
	if f.SMTPURL != "" {
		config.Mail, err = notify.NewMailer(f.SMTPURL, f.SMTPFrom)
	}
	return config, err
}
