package web

import (
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/view"
)

// text serves the whole of a text that a thread shows only the start of.
func (v visit) text() error {
	passages, err := v.passages()
	if err != nil {
		return err
	}
	for _, passage := range passages {
		if passage.Name == v.Param("name") {
			return v.String(http.StatusOK, passage.Text)
		}
	}
	return api.NotFound("text", v.Param("name"))
}

// passages gives the texts of the event that the request names, or else of the item.
func (v visit) passages() ([]view.Passage, error) {
	seq, err := strconv.ParseInt(v.QueryParam("seq"), 10, 64)
	if err != nil {
		item, err := v.srv.Inbox.Get(v.ctx, v.who, v.Param("id"))
		return view.ItemPassages(item), err
	}
	// A thread's cursor is the sequence that its page follows.
	page, err := v.srv.Inbox.Events(v.ctx, v.who, v.Param("id"), api.EventQuery{Limit: 1, Cursor: strconv.FormatInt(seq-1, 10)})
	if err != nil || len(page.Events) == 0 || page.Events[0].Seq != seq {
		return nil, err
	}
	return view.EventPassages(page.Events[0]), nil
}

// log serves a session's whole log, a run of lines at a time.
func (v visit) log() error {
	v.Response().Header().Set(echo.HeaderContentType, echo.MIMETextPlainCharsetUTF8)
	for offset := 0; ; {
		run, err := v.srv.Queue.Log(v.ctx, v.who, v.Param("id"), api.LogQuery{Offset: offset})
		if err != nil || len(run.Lines) == 0 {
			return err
		}
		if _, err := io.WriteString(v.Response(), strings.Join(run.Lines, "\n")+"\n"); err != nil {
			return err
		}
		offset = run.Offset + len(run.Lines)
	}
}
