package transfer

import (
	"maps"

	"github.com/intray/intray/db/archive"
)

// left names the tenant tables that stay behind, and why. Every other table with
// a workspace_id travels. An import holds to these rules too, whatever an archive says.
var left = map[string]string{
	"tokens":      "credentials",
	"invitations": "credentials",
	"replies":     "idempotency replies, which belong to credentials",

	"workers":   "each is a token, and a lease on a machine",
	"consents":  "an owner's word on what runs on their machine, which a file can't give",
	"standings": "likewise",

	"lent_secrets": "sealed secrets",
	"terminals":    "each is private to one person, and belongs to a token",

	"channels":       "sealed addresses; and nobody is to be notified by surprise",
	"slack_apps":     "sealed secrets",
	"slack_messages": "they belong to channels",
	"deliveries":     "they belong to channels",
	"delivery_items": "they belong to channels",

	"search_words": "its words are marked with the old workspace, and it is filled again from the ledger",
	"search_heads": "likewise",

	"hook_deliveries": "they were signed for a hook's old address",
	"hook_receipts":   "likewise",
}

// changed says how a table's rows differ from the original's, in SQL over them.
var changed = map[string]archive.Part{
	// No session can go on, so each that was running lapses and its task is queued.
	"sessions": {Values: map[string]string{"token_hash": "''::bytea"}},
	// A hook's id is its address on the whole server, so a file may not choose it.
	"hooks":     {Values: map[string]string{"secret": "''::bytea", "id": "substr(md5(gen_random_uuid()::text), 1, 12)"}},
	"schedules": {Values: map[string]string{"paused": "true", "turn": "''"}},
	"heads":     {Values: map[string]string{"watched": "false"}},
	// Skills and connectors travel, and secrets don't.
	"equipment": {Where: "kind <> 'secret'", Values: map[string]string{"sealed": "NULL::bytea"}},
	"grants":    {Where: "kind <> 'secret'"},
	// The other holds are about workers.
	"holds": {Where: "kind = 'pause'"},
}

// travelling gives what goes of each table, with workspaceID as SQL for that column.
func travelling(tables []archive.Table, workspaceID string) (parts []archive.Part) {
	for _, table := range tables {
		if !table.Tenant() || left[table.Name] != "" {
			continue
		}
		part := archive.Part{Table: table, Where: changed[table.Name].Where, Values: map[string]string{"workspace_id": workspaceID}}
		maps.Copy(part.Values, changed[table.Name].Values)
		parts = append(parts, part)
	}
	return parts
}
