package accesstest

import "github.com/intray/intray/server/api"

func init() {
	things["note"] = func(n *tenant) string {
		return must(n.clients["owner"].AddNote(n.t.Context(), api.NewNote{Title: "Note of " + n.slug})).ID
	}
}
