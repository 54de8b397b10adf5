package route

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pipes is a server whose connections are in memory, so that its deadlines follow a test's own clock.
type pipes struct {
	t     *testing.T
	conns chan net.Conn
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p.conns); return nil }
func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func serve(t *testing.T) pipes {
	e := NewEcho("")
	e.POST("/read/:sender", func(c echo.Context) error {
		body, err := Body{Limit: roomShare, Timeout: BodyTimeout, TooLarge: errTooLarge}.Read(c, c.Param("sender"))
		if err != nil {
			return err
		}
		if c.QueryParams().Has("poll") {
			Allow(c, BodyTimeout)
			time.Sleep(time.Hour)
		}
		return c.String(http.StatusOK, fmt.Sprint(len(body), c.Request().Context().Err()))
	})
	e.GET("/large", func(c echo.Context) error { return c.Blob(http.StatusOK, "text/plain", make([]byte, 4*replyPiece)) })
	p, server := pipes{t, make(chan net.Conn)}, &http.Server{Handler: e, ReadHeaderTimeout: time.Second}
	go server.Serve(p) //nolint:errcheck // it ends by being closed
	t.Cleanup(func() {
		assert.NoError(t, server.Close())
		time.Sleep(time.Second) // net/http lingers after a refusal
	})
	return p
}

// send starts a request, and returns once the server has taken as much of it as it will.
func (p pipes) send(line, header, body string) net.Conn {
	ours, theirs := net.Pipe()
	p.conns <- theirs
	go io.WriteString(ours, line+" HTTP/1.1\r\nHost: test\r\n"+header+"\r\n\r\n"+body) //nolint:errcheck // the reply tells
	synctest.Wait()
	return ours
}

// reply waits for a reply, and gives it after how long it took.
func (p pipes) reply(conn net.Conn) string {
	start := time.Now()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(p.t, err)
	return fmt.Sprintf("%v %d %s", time.Since(start), response.StatusCode, body)
}

func length(size int) string { return fmt.Sprint("Content-Length: ", size) }

const chunked = "Transfer-Encoding: chunked"

func chunk(text string) string { return fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(text), text) }

func TestLargeBodiesWaitForRoomAndSmallOnesNever(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p, small, large := serve(t), strings.Repeat("x", smallBody), strings.Repeat("x", smallBody+1)
		first := p.send("POST /read/a", length(roomShare), "")
		assert.Regexp(t, "^30s 429 .*32 MiB for one", p.reply(p.send("POST /read/a", length(len(large)), large)))
		assert.Equal(t, "0s 200 65537 <nil>", p.reply(p.send("POST /read/b", chunked, chunk(large))), "another sender has a share of its own")

		p.send("POST /read/b", length(roomShare), "")
		assert.Equal(t, "0s 200 65536 <nil>", p.reply(p.send("POST /read/a", length(len(small)), small)))
		assert.Equal(t, "0s 200 65536 <nil>", p.reply(p.send("POST /read/a", chunked, chunk(small))))

		waiting := p.send("POST /read/c", length(len(large)), large)
		time.AfterFunc(time.Second, func() { first.Close() })
		assert.Equal(t, "1s 200 65537 <nil>", p.reply(waiting))
	})
}

func TestASlowSenderIsCutOffButALongPollIsNot(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := serve(t)
		assert.Regexp(t, "^1m0s 408 .*in time", p.reply(p.send("POST /read/a", length(10), "half")))
		assert.Regexp(t, "^1m0s 408 .*in time", p.reply(p.send("POST /read/a", chunked, "9\r\nhalf")))
		assert.Regexp(t, "^1m0s 404", p.reply(p.send("POST /nowhere", length(10), "half")), "net/http reads what the handler left")
		assert.Regexp(t, "^0s 400 .*whole", p.reply(p.send("POST /read/a", chunked, "no size\r\n")))
		assert.Equal(t, "1h0m0s 200 5 <nil>", p.reply(p.send("POST /read/a?poll", length(5), "whole")))
		assert.Equal(t, "1h0m0s 200 0 <nil>", p.reply(p.send("POST /read/a?poll", length(0), "")))
	})
}

func TestAReaderIsCutOffOnlyIfItStalls(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := serve(t)
		stalled, slow := p.send("GET /large", "Connection: close", ""), p.send("GET /large", "Connection: close", "")
		for range 4 {
			time.Sleep(stallTimeout / 3)
			_, err := io.CopyN(io.Discard, slow, replyPiece)
			require.NoError(t, err)
		}
		rest, err := io.ReadAll(stalled)
		require.NoError(t, err)
		assert.Empty(t, string(rest[:min(len(rest), 20)]))
	})
}
