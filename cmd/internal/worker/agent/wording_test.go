package agent

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/intray/intray/server/api"
)

func TestWordingsAreTheFallback(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, time.September, 27, 23, 30, 0, 0, time.FixedZone("worker", 2*60*60))
	for words, want := range map[string]struct {
		reason Reason
		resets string
	}{
		"You've hit your session limit · resets 6pm (America/Los_Angeles)":          {UsageLimit, "2026-09-28 01:00"},
		"You've hit your weekly limit · resets Oct 22 at 4pm (America/Los_Angeles)": {UsageLimit, "2026-10-22 23:00"},
		"You've hit your weekly limit · resets Jan 2, 4pm (UTC)":                    {UsageLimit, "2027-01-02 16:00"},
		"You've hit your 5-hour limit · resets 12:10am (UTC)":                       {UsageLimit, "2026-09-28 00:10"},
		"You've hit your limit · resets 9:30pm (UTC)":                               {UsageLimit, "2026-09-27 21:30"},
		"You’ve hit your usage limit. Or try again at Sep 28th, 2026 1:05 PM.":      {UsageLimit, "2026-09-28 11:05"},
		"You’ve hit your usage limit. Or try again at 1:22 PM.":                     {UsageLimit, "2026-09-28 11:22"},
		"You've hit your limit · resets 6pm (Nowhere/Known)":                        {UsageLimit, ""},
		"You've hit your limit · resets 26pm":                                       {UsageLimit, ""},
		"Server is temporarily limiting requests (not your usage limit)":            {Passing, ""},
		"OAuth session expired and could not be refreshed":                          {SignedOut, ""},
		"Your organization has disabled Claude subscription access":                 {SignedOut, ""},
		"contextWindowExceeded":                                                     {0, ""},
	} {
		assert.Equal(t, want.reason, reasonIn(words), words)
		var resets string
		if at := resetIn(words, now); !at.IsZero() {
			resets = at.UTC().Format("2006-01-02 15:04")
		}
		assert.Equal(t, want.resets, resets, words)
	}
}

func TestQuestionsThatDontFitOneOfferGoInTheBody(t *testing.T) {
	t.Parallel()
	ask := askFor([]Question{{"Which colour?", []string{"Red", "Blue"}}, {"How many coats?", []string{"One"}}})
	assert.Equal(t, api.NewItem{
		Kind: api.KindQuestion, Title: "Which colour?", Body: "Which colour?\n\n- Red\n- Blue\n\nHow many coats?\n\n- One\n\n",
	}, ask)

	long := strings.Repeat("é", api.MaxTitle+1)
	ask = askFor([]Question{{Text: long}})
	assert.Len(t, []rune(ask.Title), api.MaxTitle)
	assert.Equal(t, long, ask.Body)
}
