// Package settings keeps how a workspace's inbox behaves.
package settings

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/settingsdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/audit"
	"github.com/intray/intray/server/ledger"
	"github.com/intray/intray/server/route"
)

// EscalateMinutes is how long an ask stays with its owner, unless a workspace says otherwise.
const EscalateMinutes = 4 * 60

const maxGuide = 20_000 // bytes

// guide tells agents how to work, unless a workspace has its own wording.
//
//go:embed guide.md
var guide string

// Service is the settings feature.
type Service struct {
	Pool   *pgxpool.Pool
	Ledger *ledger.Ledger
}

// Read gives a workspace's settings.
func Read(ctx context.Context, conn settingsdb.DBTX, workspaceID string) (api.Settings, error) {
	row, err := settingsdb.New(conn).SettingsGet(ctx, workspaceID)
	if db.Missing(err) {
		row, err = settingsdb.SettingsGetRow{EscalateMinutes: EscalateMinutes, AdviceOff: []string{}}, nil
	}
	if err != nil {
		return api.Settings{}, fmt.Errorf("read the settings: %w", err)
	}
	row.Guide = Guide(row.Guide)
	return api.Settings(row), nil
}

// Guide gives the wording that agents get in a workspace which has stored this one.
func Guide(stored string) string { return cmp.Or(stored, guide) }

// Get gives the caller's workspace's settings.
func (s *Service) Get(ctx context.Context, who auth.Principal) (api.Settings, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Settings{}, err
	}
	return Read(ctx, s.Pool, who.WorkspaceID)
}

// Patch changes the settings that it is given.
func (s *Service) Patch(ctx context.Context, who auth.Principal, in api.SettingsPatch) (api.Settings, error) {
	if err := cmp.Or(access.Check(who, access.Manage), check(in)); err != nil {
		return api.Settings{}, err
	}
	var current *api.Settings
	return ledger.Do(ctx, s.Ledger, who, ledger.Command[api.Settings]{
		Prepare: func(ctx context.Context, b *ledger.Batch) (err error) {
			current, err = ledger.Memo(b, "settings", func() (*api.Settings, error) {
				read, err := Read(ctx, b.DB, b.WorkspaceID)
				return &read, err
			})
			return err
		},
		Decide: func(b *ledger.Batch) (api.Settings, error) {
			current.EscalateMinutes = *cmp.Or(in.EscalateMinutes, &current.EscalateMinutes)
			current.AdviceOff = append([]string{}, *cmp.Or(in.AdviceOff, &current.AdviceOff)...)
			current.Guide = tidy(*cmp.Or(in.Guide, &current.Guide))
			changed := *current
			b.Effect(func(ctx context.Context) error { return store(ctx, b, who, changed) })
			return changed, nil
		},
	})
}

func check(in api.SettingsPatch) error {
	switch {
	case in.EscalateMinutes != nil && (*in.EscalateMinutes < 0 || *in.EscalateMinutes > 365*24*60):
		return api.Invalid("The time before an ask goes to the team must be from 0 minutes, for never, to a year.")
	case in.Guide != nil && len(*in.Guide) > maxGuide:
		return api.Invalid("The wording is %d bytes, and the limit is %d. Shorten it.", len(*in.Guide), maxGuide)
	case in.AdviceOff != nil && slices.ContainsFunc(*in.AdviceOff, func(rule string) bool { return !slices.Contains(api.AdviceRules(), rule) }):
		return api.Invalid("The rules that can be switched off are %s.", strings.Join(api.AdviceRules(), ", "))
	}
	return nil
}

// tidy undoes what a form does to line ends, so that unchanged wording is seen to be ours.
func tidy(wording string) string {
	if wording = strings.TrimSpace(strings.ReplaceAll(api.Clean(wording), "\r\n", "\n")); wording == "" {
		return guide
	}
	return wording + "\n"
}

func store(ctx context.Context, b *ledger.Batch, who auth.Principal, s api.Settings) error {
	// Our own wording isn't stored, so that the workspace gets each new version's.
	if s.Guide == guide {
		s.Guide = ""
	}
	detail := fmt.Sprintf("asks go to the team after %d minutes; advice off: %v; own wording: %t", s.EscalateMinutes, s.AdviceOff, s.Guide != "")
	return cmp.Or(
		settingsdb.New(b.DB).SettingsStore(ctx, b.WorkspaceID, s.EscalateMinutes, s.AdviceOff, s.Guide),
		audit.Record(ctx, b.DB, who, "settings.update", detail),
	)
}

// Routes adds the settings calls to the API.
func (s *Service) Routes(a *route.API) {
	route.Add(a, route.Call{Name: "get-settings", Route: "GET /w/{workspace}/settings", Summary: "Read the inbox's settings"},
		func(ctx context.Context, who auth.Principal, _ *struct{}) (api.Settings, error) {
			return s.Get(ctx, who)
		})
	route.Add(a, route.Call{Name: "patch-settings", Route: "PATCH /w/{workspace}/settings", Summary: "Change the inbox's settings"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.SettingsPatch }) (api.Settings, error) {
			return s.Patch(ctx, who, in.Body)
		})
}
