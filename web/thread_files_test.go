package web_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/web/browsertest"
)

func (s scene) upload(by *api.Client, item, name, content string) api.File {
	s.t.Helper()
	file, err := by.Upload(s.t.Context(), item, name, strings.NewReader(content), int64(len(content)))
	require.NoError(s.t, err)
	return file
}

func (s scene) picture(width int) string {
	var out bytes.Buffer
	require.NoError(s.t, png.Encode(&out, image.NewGray(image.Rect(0, 0, width, 20))))
	return out.String()
}

func seePicture(tab *browsertest.Tab, selector string, width int) {
	tab.Wait(fmt.Sprintf("document.querySelector(%q)?.naturalWidth === %d", selector, width))
}

// hand gives the page a file, made by a JavaScript expression, as a paste or a drop does.
func hand(tab *browsertest.Tab, how, file string) {
	browsertest.Eval[bool](tab, fmt.Sprintf(`(() => {
		const data = new DataTransfer(), init = {clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true};
		data.items.add(%s);
		return document.activeElement.dispatchEvent(%q === "paste" ? new ClipboardEvent("paste", init) : new DragEvent("drop", init));
	})()`, file, how))
}

func TestPastedAndDroppedFilesGoWithTheReply(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Redesign the cart"})
	_, session := s.claim()
	ask := s.file(session, api.NewItem{Kind: api.KindQuestion, Title: "Which layout?"})
	tab := s.browse()
	s.show(tab, "/items/"+ask.ID)
	tab.Press("rLike this:")

	picture := base64.StdEncoding.EncodeToString([]byte(s.picture(33)))
	hand(tab, "paste", fmt.Sprintf(`new File([Uint8Array.from(atob(%q), c => c.charCodeAt(0))], "image.png")`, picture))
	tab.See(".file", "pasted-")
	hand(tab, "drop", fmt.Sprintf(`new File([new Uint8Array(%d)], "film.mov")`, api.MaxFile+1))
	tab.See(".reply .refusal", "film.mov was not attached. A file may have at most 25 MiB.")
	hand(tab, "drop", `new File(["a,b"], "my [old] <prices> (1).csv")`)
	tab.Submit()
	seePicture(tab, ".entry img", 33)
	tab.See(".entry .prose a", "my [old] <prices> (1).csv")

	files, err := session.Files(t.Context(), task.ID)
	require.NoError(t, err)
	require.Len(t, files, 2)
	assert.Contains(t, s.answers(ask.ID)[0], fmt.Sprintf("Like this:\n![%s](%[1]s)\n", files[0].Name))

	tab.Click(".entry .prose a:last-of-type")
	tab.See(".preview th", "b")
	browsertest.Eval[bool](tab, "(window.confirm = () => true)()")
	tab.Click("[data-do=deleteFile]")
	tab.See(".file", "pasted-")
	tab.Miss(".file", "prices")
}

func TestArtifactsShowBesideTheThread(t *testing.T) {
	s := start(t)
	task := s.file(s.Owner, api.NewItem{Title: "Redesign the cart"})
	_, session := s.claim()
	tab := s.browse()
	s.show(tab, "/items/"+task.ID)
	s.patch(session, task.ID, api.Patch{Note: new("Here it is.\n\n![The cart](/tmp/artifacts/shots/cart.png)\n\n- [x] Built\n\nSee [the plan](plan.md).")})
	tab.See(".lead", "Here it is.")
	s.upload(session, task.ID, "shots/cart.png", s.picture(40))
	seePicture(tab, ".lead img", 40)
	s.upload(session, task.ID, "plan.md", "# Plan\n\n![](shots/cart.png)")
	s.upload(session, task.ID, "prices.csv", "Prices\r\n\r\nPlan;Price\r\nCaf\xe9;1,50\r\n")
	s.upload(session, task.ID, "dump.bin", "\x00\x01")
	tab.See(".file", "dump.bin")
	tab.Audit()

	tab.Click(".lead a[href*=plan]")
	tab.See(".preview h1", "Plan")
	seePicture(tab, ".preview img", 40)
	s.upload(session, task.ID, "plan.md", "# A better plan")
	tab.See(".preview h1", "A better plan")
	tab.Click(".preview nav a[href*=prices]")
	tab.See(".preview td", "Café")
	tab.See(".preview td.number", "1,50")
	tab.Audit()
	tab.Click(".preview nav a[href*=dump]")
	tab.See(".preview", "Download it")
	tab.Press(browsertest.Escape)
	tab.See(".properties", "Owner")
}

func TestDesignsAndDrawingsReachNothing(t *testing.T) {
	s := start(t)
	var connections atomic.Int32
	elsewhere := httptest.NewUnstartedServer(http.NotFoundHandler())
	elsewhere.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	elsewhere.Start()
	defer elsewhere.Close()

	task := s.file(s.Owner, api.NewItem{Title: "Redesign the cart", Body: "![](logo.svg) ![](" + elsewhere.URL + "/a.png)"})
	script := `<script>top.document.title = "ran"; fetch("THERE")</script>`
	there := strings.NewReplacer("THERE", elsewhere.URL).Replace
	s.upload(s.Owner, task.ID, "logo.svg", there(`<svg xmlns="http://www.w3.org/2000/svg" width="21" height="21"><image href="THERE"/>`+script+`</svg>`))
	design := s.upload(s.Owner, task.ID, "cart.html", there(`<!doctype html><meta http-equiv="refresh" content="0; url=THERE">
		<link rel="preconnect" href="THERE"><link rel="stylesheet" href="THERE"><style>h1 { background: url(THERE) }</style>
		<h1>Your cart</h1><img src="THERE">`+script+`<iframe src="THERE"></iframe>`))

	tab := s.browse()
	s.show(tab, "/items/"+task.ID)
	seePicture(tab, ".lead img", 21)
	browsertest.Eval[bool](tab, `document.addEventListener("load", e => window.framed ||= e.target.tagName === "IFRAME", true), true`)
	tab.Click(".file[href*=cart]")
	tab.Wait("window.framed")
	assert.True(t, browsertest.Eval[bool](tab, `document.querySelector("iframe").contentDocument === null`), "the design has another origin")
	assert.NotContains(t, browsertest.Eval[string](tab, "document.title"), "ran")
	assert.Zero(t, connections.Load())

	path := home + "/files/" + design.ID + "/design"
	served := s.fetcher()(path)
	assert.Contains(t, served.body, "<h1>Your cart</h1>")
	assert.Regexp(t, "^sandbox; default-src 'none'", served.header.Get("Content-Security-Policy"))
	tab.Tolerate("403")
	tab.Visit(s.URL + path)
	tab.See("body", "only beside its thread")
}
