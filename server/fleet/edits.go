package fleet

import (
	"fmt"

	"github.com/intray/intray/server/agreed"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/item/prose"
)

// edits asks sponsors about teammates' changes to the agents and workflows that their work uses.
func (all notices) edits(waiting []agreed.Edit) notices {
	for _, e := range waiting {
		body := "Your work keeps to the version that you chose until you agree. It now reads:\n\n" + prose.Fence(e.Latest)
		all.add("edit "+e.Edit+e.PersonID, notice{
			NewItem: question(e.PersonID, fmt.Sprintf("Use %s's change to the %s %s?", e.Editor, e.Kind, e.Name), api.Clip(body, api.MaxText),
				"Use it on my machine", "Keep the earlier version"),
			guard: item.Guard{Topic: e.Kind, Person: e.PersonID},
			agree: e.Accept,
		})
	}
	return all
}
