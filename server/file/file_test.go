package file_test

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/dbtest"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/file"
	"github.com/intray/intray/server/servertest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// world is a server with one task.
type world struct {
	*servertest.Server
	t    *testing.T
	task string
}

func start(t *testing.T) world {
	t.Parallel()
	w := world{Server: servertest.Start(t, servertest.Options{Lease: time.Hour}), t: t}
	w.task = w.file(w.Owner, api.NewItem{Title: "Redesign the cart"})
	return w
}

func (w world) file(by *api.Client, in api.NewItem) string {
	filed, err := by.File(w.t.Context(), in)
	require.NoError(w.t, err)
	return filed.ID
}

func (w world) try(by *api.Client, item, name, content string) (api.File, error) {
	return by.Upload(w.t.Context(), item, name, strings.NewReader(content), int64(len(content)))
}

func (w world) put(by *api.Client, item, name, content string) api.File {
	w.t.Helper()
	stored, err := w.try(by, item, name, content)
	require.NoError(w.t, err)
	return stored
}

func (w world) refusal(by *api.Client, item, name string) int {
	_, err := w.try(by, item, name, "refused")
	return api.StatusOf(err)
}

func (w world) listed() []api.File {
	files, err := w.Owner.Files(w.t.Context(), w.task)
	require.NoError(w.t, err)
	return files
}

func (w world) storedBytes() (size int) {
	require.NoError(w.t, w.Pool.QueryRow(w.t.Context(), "SELECT coalesce(sum(length(data)), 0) FROM file_chunks").Scan(&size))
	return size
}

func (w world) request(by *api.Client, method, url string, body io.Reader) *http.Request {
	request, err := http.NewRequestWithContext(w.t.Context(), method, url, body)
	require.NoError(w.t, err)
	request.Header.Set("Authorization", "Bearer "+by.Token)
	return request
}

// send gives a reply's status, header and body.
func (w world) send(request *http.Request) (int, http.Header, string) {
	response, err := w.Owner.HTTP.Do(request)
	if !assert.NoError(w.t, err) {
		return 0, nil, ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(body)
}

// stream uploads bytes whose length is not announced.
func (w world) stream(by *api.Client, content io.Reader) int {
	status, _, _ := w.send(w.request(by, http.MethodPut, by.Endpoint("items", w.task, "files")+"?name=streamed", io.NopCloser(content)))
	return status
}

func (w world) claim(worker *api.Client) (*api.Claim, *api.Client) {
	claim, err := worker.Claim(w.t.Context(), api.ClaimRequest{Runtimes: []string{api.RuntimeClaude}, Wait: 60})
	require.NoError(w.t, err)
	require.NotNil(w.t, claim)
	return claim, w.Client(claim.Token)
}

func TestBytesComeBackAndANameHoldsOneVersion(t *testing.T) {
	w := start(t)
	for _, size := range []int{0, 1, 256<<10 - 1, 256 << 10, 256<<10 + 1, api.MaxFile, 3} {
		content := make([]byte, size)
		_, _ = rand.Read(content)
		stored := w.put(w.Owner, w.task, "data/blob.bin", string(content))
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(content)), stored.SHA256)
		assert.Equal(t, stored, w.put(w.Owner, w.task, "data/blob.bin", string(content)))
		assert.Equal(t, []api.File{stored}, w.listed())
		assert.Equal(t, size, w.storedBytes())

		var back bytes.Buffer
		require.NoError(t, w.Owner.Download(t.Context(), stored.ID, &back))
		assert.Equal(t, sha256.Sum256(content), sha256.Sum256(back.Bytes()), size)
	}
	last := w.listed()[0]
	assert.Equal(t, servertest.OwnerEmail, last.By.Name)
	require.NoError(t, w.Owner.DeleteFile(t.Context(), last.ID))
	assert.Equal(t, http.StatusNotFound, api.StatusOf(w.Owner.Download(t.Context(), last.ID, io.Discard)))
	assert.Zero(t, w.storedBytes())
}

func TestWhoMayAddAndDelete(t *testing.T) {
	w := start(t)
	worker, agent := w.Worker(), w.Agent()
	member := w.Person("member@example.com", servertest.Workspace, auth.RoleMember)
	viewer := w.Person("viewer@example.com", servertest.Workspace, auth.RoleViewer)
	stranger := w.Person("stranger@example.com", "other", auth.RoleOwner)
	claim, session := w.claim(worker)
	child := w.file(session, api.NewItem{Kind: api.KindDigest, Title: "Findings"})
	outside := w.file(agent, api.NewItem{Kind: api.KindDigest, Title: "Nightly"})

	attachment := w.put(member, w.task, "spec.md", "# Spec")
	artifact := w.put(session, w.task, "cart.html", "first")
	assert.Equal(t, claim.ID, artifact.By.ID)
	w.put(session, child, "notes.md", "notes")
	w.put(agent, outside, "report.csv", "a,b")
	assert.Equal(t, http.StatusForbidden, w.refusal(session, outside, "x"))
	assert.Equal(t, http.StatusForbidden, w.refusal(agent, w.task, "x"))
	assert.Equal(t, http.StatusForbidden, w.refusal(viewer, w.task, "x"))
	assert.Equal(t, http.StatusForbidden, w.refusal(worker, w.task, "x"))
	assert.Equal(t, http.StatusNotFound, w.refusal(stranger, w.task, "x"))
	assert.Equal(t, http.StatusConflict, w.refusal(session, w.task, "spec.md"))
	assert.Equal(t, http.StatusConflict, w.refusal(w.Owner, w.task, "spec.md"))

	assert.NoError(t, viewer.Download(t.Context(), artifact.ID, io.Discard))
	assert.Equal(t, http.StatusForbidden, api.StatusOf(worker.Download(t.Context(), artifact.ID, io.Discard)))
	assert.Equal(t, http.StatusNotFound, api.StatusOf(stranger.Download(t.Context(), artifact.ID, io.Discard)))
	assert.Equal(t, http.StatusNotFound, api.StatusOf(stranger.DeleteFile(t.Context(), artifact.ID)))
	assert.Equal(t, http.StatusForbidden, api.StatusOf(member.DeleteFile(t.Context(), artifact.ID)))
	assert.Equal(t, http.StatusForbidden, api.StatusOf(session.DeleteFile(t.Context(), attachment.ID)))
	assert.NoError(t, member.DeleteFile(t.Context(), attachment.ID))

	// The session ends while its upload is under way.
	body, feed := io.Pipe()
	status := make(chan int, 1)
	go func() { status <- w.stream(session, body) }()
	before := w.storedBytes()
	_, err := feed.Write(make([]byte, 1<<20))
	require.NoError(t, err)
	require.Eventually(t, func() bool { return w.storedBytes() > before }, time.Minute, 10*time.Millisecond)
	_, err = worker.Finish(t.Context(), claim.ID, api.Finish{Outcome: api.StateReleased})
	require.NoError(t, err)
	require.NoError(t, feed.Close())
	assert.Equal(t, http.StatusUnauthorized, <-status)
	assert.Equal(t, before, w.storedBytes())

	_, next := w.claim(worker)
	assert.Equal(t, artifact, w.put(next, w.task, "cart.html", "first"))
	second := w.put(next, w.task, "cart.html", "second")
	assert.Equal(t, []api.File{second}, w.listed())
	assert.NoError(t, w.Owner.DeleteFile(t.Context(), second.ID))
}

func TestLimits(t *testing.T) {
	w := start(t)
	for _, name := range []string{"", ".", "../x", "/etc/x", "a//b", "a/", `a\b`, "a\nb", "a\x00", "\xff", "gnp.\u202eexe", strings.Repeat("n", 256)} {
		assert.Equal(t, http.StatusUnprocessableEntity, w.refusal(w.Owner, w.task, name), "%q", name)
	}
	assert.Equal(t, http.StatusRequestEntityTooLarge, w.stream(w.Owner, bytes.NewReader(make([]byte, api.MaxFile+1))))
	assert.Zero(t, w.storedBytes())

	// A size that is announced is refused before any byte is asked for.
	who, err := w.Guard.Token(t.Context(), w.Owner.Token)
	require.NoError(t, err)
	announce := func(size int64) error {
		_, _, err := w.Files.Put(t.Context(), who, file.Upload{Item: w.task, Name: "big", Content: iotest.ErrReader(io.ErrClosedPipe), Size: size})
		return err
	}
	assert.ErrorContains(t, announce(api.MaxFile+1), "25 MiB")
	assert.ErrorContains(t, announce(1), "did not arrive whole")

	var uploads sync.WaitGroup
	var refused atomic.Int32
	for lane := range 10 {
		uploads.Go(func() {
			for i := range api.MaxFiles/10 + 1 {
				if _, err := w.try(w.Owner, w.task, fmt.Sprint(lane, "-", i), "x"); api.StatusOf(err) == http.StatusRequestEntityTooLarge {
					refused.Add(1)
				}
			}
		})
	}
	uploads.Wait()
	assert.EqualValues(t, 10, refused.Load())
	assert.Equal(t, api.MaxFiles, w.storedBytes())
	files := w.listed()
	w.put(w.Owner, w.task, files[0].Name, "a full item still takes a new version")

	require.NoError(t, w.Owner.DeleteFile(t.Context(), files[1].ID))
	_, err = w.Pool.Exec(t.Context(), "UPDATE files SET size = $1 WHERE id = $2", api.MaxFileTotal-1000, files[2].ID)
	require.NoError(t, err)
	assert.ErrorContains(t, announce(1000), "250 MiB")
}

func TestADownloadNeverBecomesAPage(t *testing.T) {
	w := start(t)
	const script = "<script>alert(1)</script>"
	for name, want := range map[string]string{
		"a.html": file.HTML, "a.SVG": file.SVG, "a.png": file.Text, "a.js": file.Text, "a.css": file.Text, "a.xhtml": file.Text,
		`"; 長 <b>.md`: file.Markdown,
	} {
		stored := w.put(w.Owner, w.task, name, script)
		_, header, body := w.send(w.request(w.Owner, http.MethodGet, w.Owner.Endpoint("files", stored.ID), nil))
		assert.Equal(t, script, body)
		assert.Equal(t, want, header.Get("Content-Type"), name)
		assert.Equal(t, "nosniff", header.Get("X-Content-Type-Options"))
		assert.Regexp(t, `^attachment; filename[ -~]+$`, header.Get("Content-Disposition"))
		assert.Regexp(t, `^sandbox; default-src 'none'`, header.Get("Content-Security-Policy"))
	}

	picture := w.put(w.Owner, w.task, "picture.html", "GIF89a"+script)
	assert.Equal(t, "image/gif", picture.Type)
	request := w.request(w.Owner, http.MethodGet, w.Owner.Endpoint("files", picture.ID), nil)
	request.Header.Set("Range", "bytes=3-5")
	_, header, body := w.send(request)
	assert.Equal(t, "89a", body)
	request.Header.Set("If-None-Match", header.Get("ETag"))
	status, _, _ := w.send(request)
	assert.Equal(t, http.StatusNotModified, status)
}
