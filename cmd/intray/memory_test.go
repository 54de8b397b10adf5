package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/cmd/internal/modeltest"
	"github.com/intray/intray/server/api"
)

func TestADecisionFromOneTaskIsInTheNextTasksBriefOnAnotherWorker(t *testing.T) {
	t.Parallel()
	office := newMachine(t)
	office.serve("--no-worker")
	owner := office.owner()
	work := func(cli modeltest.Install) *daemon {
		var args []string
		for _, name := range cli.PassEnv {
			args = append(args, "--pass-env", name)
		}
		return newMachine(t).with(cli.Env...).worker(owner, args...)
	}

	first := modeltest.New(t,
		modeltest.Tool("add_note", map[string]any{"title": "Prices are in cents", "text": "See the orders table."}),
		modeltest.Tool("ask", map[string]any{
			"title": "Which currency do we bill in?", "options": []map[string]any{{"text": "Dollars", "recommended": true}, {"text": "Euros"}},
		}),
		modeltest.Say("I asked about the currency."),
		modeltest.Say("We bill in that currency now."),
	)
	laptop := work(first.Claude(t))
	billing := office.run("add", "--runtime", "claude", "Set up billing")
	awaitLane(t, owner, billing, api.LaneLater)
	ask := awaitRow(t, owner, func(row api.Row) bool { return row.Kind == api.KindQuestion })
	_, err := owner.Answer(t.Context(), ask.ID, api.NewAnswer{Offer: ask.Offer.ID, Option: 2})
	require.NoError(t, err)
	awaitLane(t, owner, billing, api.LaneInbox)
	laptop.interrupt()

	second := modeltest.New(t,
		modeltest.Tool("get_brief", nil),
		modeltest.Tool("search_memory", map[string]any{"q": "cents"}),
		modeltest.Say("The invoice is ready."),
	)
	work(second.Codex(t))
	awaitLane(t, owner, office.run("add", "--runtime", "codex", "Design the invoice"), api.LaneInbox)
	requests := second.Requests()
	require.Len(t, requests, 3)
	assert.Regexp(t, `Which currency do we bill in\?\W+\S+ answered \W+Euros`, requests[1].ToolResult())
	assert.Regexp(t, `proposed note \w+: \W+Prices are in cents`, requests[1].ToolResult())
	assert.Contains(t, requests[2].ToolResult(), "See the orders table.")

	assert.Regexp(t, `Which currency do we bill in\? +Euros`, office.run("decisions", "currency"))
	assert.Equal(t, 2, runJSON[api.TeamDecisions](office, "decisions").Decisions[0].Option)
	proposal := runJSON[api.Notes](office, "note", "ls", "--state", "proposed").Notes[0]
	assert.Equal(t, api.NoteConfirmed, runJSON[api.Note](office, "note", "confirm", proposal.ID, "1").State)

	id := strings.TrimSpace(office.pipe("\uFEFFTuesdays.\r\nNever Fridays.\r\n", "note", "add", "Deploy days"))
	office.pipe("Mondays.", "note", "edit", id, "1", "--text", "-")
	assert.Contains(t, office.refuse("note", "edit", id, "1", "--title", "Stale"), "now at version 2")
	office.run("note", "rm", id)
	assert.NotContains(t, office.run("note", "ls"), id)
	office.run("note", "restore", id, "3", "--to", "1")
	assert.Equal(t, "Tuesdays.\nNever Fridays.", runJSON[api.Note](office, "note", "show", id).Text)
	assert.Regexp(t, `(?s)Version 4, restored.*Version 2, edited.*Mondays`, office.run("note", "history", id))
}
