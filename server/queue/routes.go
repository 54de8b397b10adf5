package queue

import (
	"cmp"
	"context"
	"net/http"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/route"
)

type logInput struct {
	route.Target
	api.LogQuery
}

// Routes adds the session calls to the API.
func (s *Service) Routes(a *route.API) {
	route.AddReply(a, route.Call{Name: "claim-session", Route: "POST /w/{workspace}/sessions/claim", Summary: "Claim a session", Also: http.StatusNoContent},
		func(ctx context.Context, who auth.Principal, in *struct{ Body *api.ClaimRequest }) (*route.Reply[*api.Claim], error) {
			claim, err := s.Claim(ctx, who, *cmp.Or(in.Body, &api.ClaimRequest{}))
			if claim == nil {
				return &route.Reply[*api.Claim]{Status: http.StatusNoContent}, err
			}
			return &route.Reply[*api.Claim]{Status: http.StatusOK, Body: claim}, err
		})
	route.Add(a, route.Call{Name: "heartbeat", Route: "POST /w/{workspace}/sessions/{id}/heartbeat", Summary: "Renew a lease and wait for news"},
		func(ctx context.Context, who auth.Principal, in *route.Write[*api.Heartbeat]) (api.News, error) {
			return s.Heartbeat(ctx, who, in.ID, *cmp.Or(in.Body, &api.Heartbeat{}))
		})
	route.AddEmpty(a, route.Call{Name: "write-log", Route: "POST /w/{workspace}/sessions/{id}/log", Summary: "Add to a session's log"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.Log]) error {
			return s.WriteLog(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "finish-session", Route: "POST /w/{workspace}/sessions/{id}/finish", Summary: "End a session"},
		func(ctx context.Context, who auth.Principal, in *route.Write[api.Finish]) (api.Finished, error) {
			return s.Finish(ctx, who, in.ID, in.Body)
		})
	route.Add(a, route.Call{Name: "read-log", Route: "GET /w/{workspace}/sessions/{id}/log", Summary: "Read a session's log"},
		func(ctx context.Context, who auth.Principal, in *logInput) (api.Log, error) {
			return s.Log(ctx, who, in.ID, in.LogQuery)
		})
	route.Add(a, route.Call{Name: "list-sessions", Route: "GET /w/{workspace}/items/{id}/sessions", Summary: "List a task's sessions"},
		func(ctx context.Context, who auth.Principal, in *route.Target) (api.Sessions, error) {
			return s.Sessions(ctx, who, in.ID)
		})
}
