package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"
)

// What a client may take. None of them runs while a request waits for its answer.
const (
	headerTimeout  = 10 * time.Second
	requestTimeout = 5 * time.Minute
	idleTimeout    = 2 * time.Minute
	// A client must take each writeChunk bytes of an answer within writeTimeout.
	writeTimeout = time.Minute
	writeChunk   = 256 << 10
	// shutdownGrace is for the requests in hand, whose waits have been ended.
	shutdownGrace = 3 * time.Second
)

// address resolves where to listen, and refuses to be open to a network without a token.
func (c Config) address() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %s: %w", c.Listen, err)
	case c.Token == "" && !address.IP.IsLoopback():
		return nil, fmt.Errorf("%s is not a loopback address, so set SEGNO_TOKEN to a secret that clients must present, or listen on 127.0.0.1", c.Listen)
	case c.Token != "" && c.Token == c.SendToken:
		return nil, errors.New("SEGNO_SEND_TOKEN is the same as SEGNO_TOKEN, so whoever may send could do everything; give it a secret of its own")
	}
	return address, nil
}

// publicURL names the machine if the server listens on all of its addresses, which no partner could call.
func (c Config) publicURL(listening *net.TCPAddr) string {
	if c.PublicURL != "" {
		return c.PublicURL
	}
	host := listening.IP.String()
	if listening.IP.IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(listening.Port))
}

func listen(address *net.TCPAddr) (net.Listener, error) {
	network := "tcp"
	if address.IP.To4() != nil {
		// Otherwise 0.0.0.0 would open the IPv6 addresses too.
		network = "tcp4"
	}
	listener, err := net.ListenTCP(network, address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return impatientListener{listener, writeTimeout}, nil
}

func newWebServer(log *slog.Logger, handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: 64 << 10,
	}
}

func shutDown(ctx context.Context, web *http.Server) {
	ctx, cancel := context.WithTimeout(ctx, shutdownGrace)
	defer cancel()
	if web.Shutdown(ctx) != nil {
		_ = web.Close()
	}
}

// impatientListener drops clients that stop reading. http.Server's WriteTimeout would also count the wait for a reply.
type impatientListener struct {
	*net.TCPListener
	patience time.Duration
}

func (l impatientListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return impatientConn{conn, l.patience}, nil
}

type impatientConn struct {
	halfCloser
	patience time.Duration
}

// halfCloser hides a TCPConn's ReadFrom, which would write past the deadlines.
type halfCloser interface {
	net.Conn
	CloseWrite() error
}

func (c impatientConn) Write(data []byte) (written int, err error) {
	for chunk := range slices.Chunk(data, writeChunk) {
		if err := c.SetWriteDeadline(time.Now().Add(c.patience)); err != nil {
			return written, err
		}
		n, err := c.halfCloser.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
