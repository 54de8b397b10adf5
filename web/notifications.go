package web

import (
	_ "embed" // for the service worker
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/notify"
	"github.com/intray/intray/web/view"
)

// serviceWorker is served at an address that never changes, unlike the other scripts.
//
//go:embed static/service/worker.js
var serviceWorker []byte

func (s site) addNotificationPages() {
	const here = "/notifications"
	s.get(workspace+here, s.inside(visit.notificationsPage))
	s.get("/service-worker.js", func(c echo.Context) error { return c.Blob(http.StatusOK, "text/javascript", serviceWorker) })
	s.form("/presence", func(v visit) error {
		if err := v.srv.Notify.Attend(v.ctx, v.who, v.FormValue("active") == "true"); err != nil {
			return err
		}
		return v.NoContent(http.StatusNoContent)
	})

	s.form(workspace+"/channels", func(v visit) error {
		added, err := v.srv.Notify.Add(v.ctx, v.who, api.NewChannel{
			Kind: api.ChannelKind(v.FormValue("kind")), URL: v.word("url"), SlackUser: v.word("slack_user"),
		})
		if added.Secret != "" {
			return show(v, err, view.WebhookAdded(v.who.Workspace, added))
		}
		return v.backTo(here, err)
	})
	s.form(workspace+"/channels/:id/confirm", func(v visit) error {
		return v.backTo(here, v.srv.Notify.Confirm(v.ctx, v.who, v.Param("id"), v.FormValue("code")))
	})
	s.form(workspace+"/channels/:id/remove", func(v visit) error { return v.backTo(here, v.srv.Notify.Remove(v.ctx, v.who, v.Param("id"))) })
	s.form(workspace+"/quiet-hours", func(v visit) error {
		hours := api.QuietHours{From: v.FormValue("from"), Until: v.FormValue("until"), Zone: v.word("zone")}
		return v.backTo(here, v.srv.Notify.SetQuietHours(v.ctx, v.who, hours))
	})
	s.form(workspace+"/slack", func(v visit) error {
		app := api.SlackApp{BotToken: v.word("bot_token"), SigningSecret: v.word("signing_secret")}
		return v.backTo(here, v.srv.Notify.SetSlackApp(v.ctx, v.who, app))
	})
	s.form(workspace+"/slack/remove", func(v visit) error { return v.backTo(here, v.srv.Notify.RemoveSlackApp(v.ctx, v.who)) })
	s.form(workspace+"/digests", func(v visit) error {
		times := slices.DeleteFunc(v.Request().PostForm["time"], func(time string) bool { return time == "" })
		_, err := v.srv.Digests.Set(v.ctx, v.who, api.Digests{Times: times, Zone: v.word("zone")})
		return v.backTo(here, err)
	})
}

func (v visit) notificationsPage() error {
	frame, framing := v.frame()
	mine, getting := v.srv.Notify.Get(v.ctx, v.who)
	log, listing := v.srv.Notify.Log(v.ctx, v.who)
	digests, err := v.srv.Digests.Get(v.ctx, v.who)
	page := view.Notifications{
		Frame: frame, Mine: mine, Log: log.Deliveries, KeepDays: log.KeepDays, Digests: digests,
		SlackURL: strings.TrimRight(v.srv.Account.PublicURL, "/") + notify.SlackPath + v.who.WorkspaceID,
	}
	return show(v, errors.Join(framing, getting, listing, err), page.HTML())
}
