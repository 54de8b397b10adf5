package web

import (
	"net/http"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

// list serves the pages of a lane.
func list(lane api.Lane) func(visit) error {
	return func(v visit) error {
		frame, err := v.frame()
		if err != nil {
			return err
		}
		cursor := v.QueryParam("cursor")
		page, err := v.srv.Inbox.List(v.ctx, v.who, api.ListQuery{Lane: lane, Cursor: cursor})
		if err != nil {
			return err
		}
		workers, err := v.srv.Queue.Workers(v.ctx, v.who)
		if err != nil {
			return err
		}
		return render(v, http.StatusOK, view.List{Frame: frame, Lane: lane, Cursor: cursor, Page: page, Workers: workers.Workers}.HTML())
	}
}
