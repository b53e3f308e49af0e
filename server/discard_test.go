package server

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

// pipes is a listener whose connections have no buffer: a write fails unless the server reads all of it.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if connection, ok := <-p; ok {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }
func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func TestAClientThatSendsAllBeforeItReadsGetsItsRefusal(t *testing.T) {
	const limit, length = 1 << 20, "Content-Length: 4000000"
	body := strings.Repeat(" ", 4_000_000)
	chunk := "3d0900\r\n" + body + "\r\n"
	play(t, func(r *rig) {
		listener, web := make(pipes), &http.Server{Handler: r.server}
		go func() { _ = web.Serve(listener) }()
		defer web.Close()
		for name, c := range map[string]struct {
			path, headers, body string
			status              int
			took                time.Duration
			cut                 bool
		}{
			"too large":       {jobs, length, body, 413, 0, false},
			"in chunks":       {jobs, "Transfer-Encoding: chunked", chunk + "0\r\n\r\n", 413, 0, false},
			"foreign":         {jobs, length + "\r\nOrigin: null", body, 403, 0, false},
			"no route":        {"/nothing", length, body, 404, 0, false},
			"to a webhook":    {"/hook", length, body, 401, 0, false},
			"asking first":    {jobs, length + "\r\nExpect: 100-continue", "", 413, 0, false},
			"stalled":         {jobs, length, "1", 413, discardTime, false},
			"far too large":   {jobs, "Content-Length: 5000000", "", 413, 0, false},
			"too many chunks": {jobs, "Transfer-Encoding: chunked", chunk + chunk, 413, time.Minute, true},
		} {
			client, served := net.Pipe()
			listener <- served
			began := time.Now()
			r.must(client.SetWriteDeadline(began.Add(time.Minute)))
			_, cut := io.WriteString(client, "POST "+c.path+" HTTP/1.1\r\nHost: localhost\r\n"+c.headers+"\r\n\r\n"+c.body)
			response, err := http.ReadResponse(bufio.NewReader(client), nil)
			r.must(err)
			if took := time.Since(began); response.StatusCode != c.status || took != c.took || (cut != nil) != c.cut {
				r.Errorf("%s: got %s after %s, and the write gave %v", name, response.Status, took, cut)
			}
			client.Close()
			response.Body.Close()
		}
		pass(time.Minute) // net/http lingers before it closes a connection
	}, func(r *rig) {
		r.config.Limits.MessageBytes = limit
		r.config.Webhook = func(path string) http.Handler {
			if path != "/hook" {
				return nil
			}
			return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
		}
	})
}
