package inbox

import (
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

type (
	answersInput struct {
		route.Target
		api.AnswerQuery
	}
	eventsInput struct {
		route.Target
		api.EventQuery
	}
)

// Routes adds the item calls to the API.
func (s *Service) Routes(a *route.API) {
	route.AddReply(a, route.Call{Name: "file-item", Route: "POST /w/{workspace}/items", Summary: "File an item", Status: http.StatusCreated, Also: http.StatusOK},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.NewItem }) (*route.Reply[api.Filed], error) {
			filed, err := s.File(ctx, who, in.Body)
			if filed.Repeat {
				return &route.Reply[api.Filed]{Status: http.StatusOK, Body: filed}, err
			}
			return &route.Reply[api.Filed]{Status: http.StatusCreated, Body: filed}, err
		})
	route.Add(a, route.Call{Name: "import-tasks", Route: "POST /w/{workspace}/imports", Summary: "File a list of tasks, all or none"},
		func(ctx context.Context, who auth.Principal, in *struct{ Body api.Import }) (api.Imported, error) {
			return s.Import(ctx, who, in.Body)
		})
	route.Add(a, route.Call{Name: "list-items", Route: "GET /w/{workspace}/items", Summary: "List items"},
		func(ctx context.Context, who auth.Principal, in *api.ListQuery) (api.Page, error) {
			return s.List(ctx, who, *in)
		})
	route.Add(a, route.Call{Name: "count-items", Route: "GET /w/{workspace}/counts", Summary: "Count the items in each lane"},
		func(ctx context.Context, who auth.Principal, in *api.CountQuery) (api.Counts, error) {
			return s.Counts(ctx, who, *in)
		})
	route.Add(a, route.Call{Name: "get-item", Route: "GET /w/{workspace}/items/{id}", Summary: "Read an item"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Item, error) {
			return s.Get(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "patch-item", Route: "PATCH /w/{workspace}/items/{id}", Summary: "Change an item"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.Patch]) (api.Patched, error) {
			return s.Patch(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "answer-item", Route: "POST /w/{workspace}/items/{id}/answers", Summary: "Answer an item", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.NewAnswer]) (api.Answer, error) {
			return s.Answer(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "list-answers", Route: "GET /w/{workspace}/items/{id}/answers", Summary: "Read or wait for an item's answers"},
		func(ctx context.Context, who auth.Principal, in *answersInput) (api.Answers, error) {
			return s.Answers(ctx, who, in.ID, in.AnswerQuery)
		})
	route.Add(a, route.Call{Name: "undo", Route: "POST /w/{workspace}/items/{id}/undo", Summary: "Take back my last action on an item"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Item, error) {
			return s.Undo(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "stop-task", Route: "POST /w/{workspace}/items/{id}/stop", Summary: "Stop a task's session"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Item, error) {
			return s.Stop(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "take-task", Route: "POST /w/{workspace}/items/{id}/take", Summary: "Pause a task, to work on it myself"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Item, error) {
			return s.Take(ctx, who, in.ID)
		})
	route.Add(a, route.Call{Name: "give-task", Route: "POST /w/{workspace}/items/{id}/give", Summary: "Hand a task that I took back to its agent"},
		func(ctx context.Context, who auth.Principal, in *route.Write[*api.Give]) (api.Item, error) {
			return s.Give(ctx, who, in.ID, value(in.Body))
		})
	route.Add(a, route.Call{Name: "comment", Route: "POST /w/{workspace}/items/{id}/comments", Summary: "Comment, starting no agent", Status: http.StatusCreated},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.NewComment]) (api.Commented, error) {
			return s.Comment(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "mark-item", Route: "PATCH /w/{workspace}/items/{id}/marks", Summary: "Snooze an item or dismiss a mention, for me alone"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.MarksPatch]) (api.Marks, error) {
			return s.Mark(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "read-time", Route: "GET /w/{workspace}/time", Summary: "Read a typed time"},
		func(ctx context.Context, who auth.Principal, in *api.TimeQuery) (api.Time, error) {
			return s.Time(ctx, who, *in)
		})
	route.Add(a, route.Call{Name: "list-events", Route: "GET /w/{workspace}/items/{id}/events", Summary: "Read an item's thread"},
		func(ctx context.Context, who auth.Principal, in *eventsInput) (api.Events, error) {
			return s.Events(ctx, who, in.ID, in.EventQuery)
		})
}
