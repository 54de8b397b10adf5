package remote

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

type settings struct {
	Escalate  *time.Duration `help:"Give an unanswered ask to the whole team after this long; 0 for never." placeholder:"TIME"`
	AdviceOff []string       `help:"The rules on which agents get no advice." placeholder:"RULE"`
	Guide     *string        `help:"How to work, which opens every brief; - reads standard input. Empty restores Intray's own." placeholder:"TEXT"`
	common
}

func (c *settings) Run(ctx context.Context, client *api.Client) error {
	if err := readFlags(c.Guide); err != nil {
		return err
	}
	patch := api.SettingsPatch{AdviceOff: replacement(c.AdviceOff), Guide: c.Guide}
	if c.Escalate != nil {
		patch.EscalateMinutes = new(int(math.Ceil(c.Escalate.Minutes())))
	}
	s, err := client.Settings(ctx)
	if err == nil && patch != (api.SettingsPatch{}) {
		s, err = client.PatchSettings(ctx, patch)
	}
	return c.report(s, err, func(w io.Writer) {
		writeFields(w, "escalate", cmp.Or(when(s.EscalateMinutes == 0, "never"), fmt.Sprintf("%dm", s.EscalateMinutes)),
			"advice-off", strings.Join(s.AdviceOff, ","), "guide", s.Guide)
	})
}

type permissions struct {
	Ls permissionList   `cmd:"" help:"List the commands that agents may run unasked."`
	Rm permissionRemove `cmd:"" help:"Revoke a standing permission."`
}

type permissionList struct{ common }

func (c *permissionList) Run(ctx context.Context, client *api.Client) error {
	all, err := client.Standings(ctx)
	return c.report(api.Standings{Permissions: all}, err, func(w io.Writer) {
		table(w, all, "standing permissions", "ID PROJECT BY PREFIX", func(s api.Standing) []string { return []string{s.ID, s.Project, s.By, s.Prefix} })
	})
}

type permissionRemove struct{ byID }

func (c *permissionRemove) Run(ctx context.Context, client *api.Client) error {
	return c.done(client.RevokeStanding(ctx, c.ID))
}

type audit struct {
	Limit uint16 `help:"The most entries to print, newest first." default:"50"`
	common
}

func (c *audit) Run(ctx context.Context, client *api.Client) error {
	log, err := client.Audit(ctx, "")
	for err == nil && log.Next != "" && len(log.Entries) < int(c.Limit) {
		var page api.AuditPage
		page, err = client.Audit(ctx, log.Next)
		log.Entries, log.Next = append(log.Entries, page.Entries...), page.Next
	}
	entries := log.Entries[:min(len(log.Entries), int(c.Limit))]
	if err == nil && (log.Next != "" || len(entries) < len(log.Entries)) {
		defer remark("There are more than %d entries. Raise --limit to see them.", c.Limit)
	}
	return c.report(map[string]any{"entries": entries}, err, func(w io.Writer) {
		table(w, entries, "entries", "AT BY ACTION DETAIL", func(e api.AuditEntry) []string { return []string{clock(&e.At), e.By, e.Action, e.Detail} })
	})
}
