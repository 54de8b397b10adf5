package web_test

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func TestSnoozingInMyTimeZone(t *testing.T) {
	s := start(t)
	second, first := s.ask("Second"), s.ask("First")
	tab := s.browse()
	tab.Tolerate("422")
	tab.Do(browsertest.Command(emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Kolkata"}))
	tab.Press("lsoonish" + browsertest.Enter)
	tab.See("#palette-note", "soonish")
	tab.Fill("#palette-text", "tomorrow 9")
	tab.Press(browsertest.Enter)
	tab.See(selected, "Second")
	tab.See("#lane-later .count", "1")
	assert.Equal(t, "03:30", s.item(first.ID).SnoozedUntil.UTC().Format("15:04"))

	tab.Press("l" + browsertest.Enter) // the first preset
	tab.See("#lane-later .count", "2")
	assert.WithinDuration(t, time.Now().Add(time.Hour), s.item(second.ID).SnoozedUntil, 10*time.Minute)
	tab.Press("z")
	tab.See(selected, "Second")

	tab.Click("#lane-later")
	tab.See(selected, "Snoozed until")
	tab.See(selected, "9:00")
	command(tab, "end the snooze")
	tab.See("#lane-inbox .count", "2")
}

func TestATaskWaitsForATimeOrForAnother(t *testing.T) {
	s := start(t)
	schema := s.file(s.Owner, api.NewItem{Title: "Change the schema"})
	deploy := s.file(s.Owner, api.NewItem{Title: "Deploy"})
	tab := s.browse()
	tab.Tolerate("422") // the cycle, and a time that is half typed
	s.show(tab, "/working")
	tab.See(selected, "Deploy")
	command(tab, "wait for")
	tab.Press(browsertest.Enter)
	tab.See("#lane-later .count", "1")
	require.Equal(t, []string{schema.ID}, s.item(deploy.ID).After)

	tab.See(selected, "Change the schema")
	command(tab, "wait for")
	tab.Press(browsertest.Enter)
	tab.See("#toast.failed", "Change the schema")
	tab.See(selected, "Change the schema")

	tab.Press("l3h" + browsertest.Enter)
	tab.See("#lane-later .count", "2")
	tab.Click("#lane-later")
	tab.See(selected, "Starts")
	tab.Click(selected + " [data-do=start]")
	tab.See("#lane-working .count", "1")
	assert.Equal(t, api.LaneWorking, s.item(schema.ID).Lane)
}
