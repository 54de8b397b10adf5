package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/authdb"
	"github.com/intray/intray/server/api"
)

const mailTimeout = 15 * time.Second

// Mailer is the operator's SMTP server. Being their own setting, it is outside the outbound guard.
type Mailer struct {
	host    string
	from    *netmail.Address
	options []mail.Option
}

// NewMailer reads a URL such as smtp://user:password@host:587, and the address that mail comes from.
// The scheme smtp requires STARTTLS, smtps starts with TLS, and smtp+plain uses none.
func NewMailer(address, from string) (*Mailer, error) {
	server, err := url.Parse(address)
	if err != nil || server.Hostname() == "" {
		return nil, errors.New("write the SMTP server as smtp://user:password@host:587, with any special characters percent-encoded")
	}
	scheme, known := map[string]struct {
		port     string
		security mail.Option
	}{
		"smtp":       {"587", mail.WithTLSPolicy(mail.TLSMandatory)},
		"smtps":      {"465", mail.WithSSL()},
		"smtp+plain": {"25", mail.WithTLSPolicy(mail.NoTLS)},
	}[server.Scheme]
	if !known {
		return nil, errors.New("the SMTP server's URL starts with smtp://, smtps:// or smtp+plain://")
	}
	port, _ := strconv.Atoi(cmp.Or(server.Port(), scheme.port)) // the client refuses one that is out of range
	m := &Mailer{host: server.Hostname(), options: []mail.Option{scheme.security, mail.WithPort(port), mail.WithTimeout(mailTimeout)}}
	if password, given := server.User.Password(); given {
		m.options = append(m.options, mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	if m.from, err = netmail.ParseAddress(from); err != nil {
		return nil, errors.New("give the address that mail comes from, such as --smtp-from intray@example.com")
	}
	_, err = mail.NewClient(m.host, m.options...)
	return m, err
}

func (s *Service) whyNoMail(verified bool) error {
	switch {
	case s.Mail == nil:
		return api.Conflict("This server sends no mail. Its operator can set --smtp-url.")
	case !verified:
		return api.Conflict("Mail goes only to verified addresses. Sign in through the identity provider, or ask the operator.")
	}
	return nil
}

func (s *Service) mayMail(ctx context.Context, who auth.Principal) error {
	person, err := authdb.New(s.Pool).PersonGet(ctx, who.PersonID)
	if err != nil {
		return fmt.Errorf("read a person: %w", err)
	}
	return s.whyNoMail(person.Verified)
}

// sendMail sends plain text, to the address that the person has now.
func (s *Service) sendMail(ctx context.Context, c channel, m message) error {
	if err := s.whyNoMail(c.Verified); err != nil {
		return refusal{error: err, final: true}
	}
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(letter.From(s.Mail.from.String()), letter.To(c.Email)); err != nil {
		return refusal{error: err, final: true}
	}
	letter.Subject("[" + auth.Tidy(c.WorkspaceName) + "] " + m.headline())
	letter.SetMessageIDWithValue(m.id + s.Mail.from.Address[strings.LastIndex(s.Mail.from.Address, "@"):])
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(mail.TypeTextPlain, m.letter())

	client, err := mail.NewClient(s.Mail.host, s.Mail.options...)
	if err != nil {
		return err
	}
	if err = client.DialAndSendWithContext(ctx, letter); letter.IsDelivered() {
		return nil // even if the goodbye went wrong
	}
	if failure, ok := errors.AsType[*mail.SendError](err); ok && failure.ErrorCode() != 0 {
		return refusal{error: fmt.Errorf("the mail server answered %d", failure.ErrorCode()), final: !failure.IsTemp()}
	}
	return err
}

func (m message) letter() string {
	var text strings.Builder
	if m.rows == nil {
		fmt.Fprintf(&text, "%s\n\n", m.words)
	}
	for _, it := range m.rows {
		fmt.Fprintf(&text, "%s\n%s\n\n", strings.TrimSpace(auth.Tidy(it.Title)+"\n"+it.Summary), m.urlOf(it))
	}
	if m.more > 0 {
		fmt.Fprintf(&text, "And %d more: %s\n\n", m.more, m.home)
	}
	fmt.Fprintf(&text, "To stop these, or set quiet hours: %s/notifications\n", m.home)
	return text.String()
}
