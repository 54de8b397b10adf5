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
