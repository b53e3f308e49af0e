// Package nats publishes to NATS JetStream, and takes messages from it.
package nats

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// patience is how long a server may take to answer before it counts as gone.
const patience = 5 * time.Second

var errLost = errors.New("the connection to NATS was lost")

// Server says where NATS is, and how to be let in. Files are read each time a connection is made, so they can be renewed.
type Server struct {
	// URLs are those of one cluster.
	URLs  []string
	Token string
	// Credentials is a .creds file, and CA, Cert and Key are PEM files.
	Credentials, CA, Cert, Key string
	// Redact, if not nil, takes secrets out of a text.
	Redact func(string) string
}

// check does not repeat a URL, which may hold a password.
func (s Server) check() error {
	for _, address := range s.URLs {
		u, err := url.Parse(address)
		if err != nil || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) || u.Hostname() == "" || strings.Contains(address, ",") {
			return errors.New("nats must be a valid URL, such as nats://localhost:4222")
		}
	}
	if len(s.URLs) == 0 {
		return errors.New("nats needs a URL")
	}
	return nil
}

// checkFiles relies on the options to read their files as they are applied.
func (s Server) checkFiles() error {
	var options nats.Options
	for _, option := range s.admission() {
		if err := option(&options); err != nil {
			return errors.New(s.describe(err))
		}
	}
	return nil
}

func (s Server) admission() (options []nats.Option) {
	if s.Token != "" {
		options = append(options, nats.Token(s.Token))
	}
	if s.Credentials != "" {
		options = append(options, nats.UserCredentials(s.Credentials))
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	if s.Cert != "" {
		options = append(options, nats.ClientCert(s.Cert, s.Key))
	}
	return options
}

func (s Server) redact(text string) string {
	if s.Redact == nil {
		return text
	}
	return s.Redact(text)
}

func (s Server) describe(err error) string {
	return s.redact(strings.ReplaceAll(err.Error(), "nats: ", ""))
}

// link is the way to a server: it connects when it is needed, and again after a connection is lost.
// The client's own reconnecting is off, so nothing that was meant for one connection is sent over the next.
type link struct {
	Server

	mu      sync.Mutex
	current *connection
	users   int
	closed  bool
}

type connection struct {
	// dialled is closed once the rest is set, or the attempt has failed.
	dialled chan struct{}
	*nats.Conn
	js jetstream.JetStream
	// alive ends when the connection does, or could not be made, and its cause says why.
	alive context.Context
	end   context.CancelCauseFunc
	// jobs has a *job for each in progress.
	jobs sync.Map
}

type job struct {
	subject string
	stop    context.CancelCauseFunc
}

// use does a job over a connection. Its context also ends if the connection is lost, or if the server forbids
// publishing to the subject or, if that is empty, anything at all; the error is then that cause.
func (l *link) use(ctx context.Context, subject string, do func(context.Context, *connection) error) error {
	c := l.acquire()
	defer l.release()
	select {
	case <-c.dialled:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if err := context.Cause(c.alive); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(c.alive, func() { stop(context.Cause(c.alive)) })()
	j := &job{subject, stop}
	c.jobs.Store(j, nil)
	defer c.jobs.Delete(j)
	err := do(ctx, c)
	// The client tells of the loss on a goroutine of its own, which the next job must not overtake.
	if c.IsClosed() {
		c.end(errLost)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (l *link) acquire() *connection {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users++; l.current == nil || l.current.alive.Err() != nil {
		l.current = &connection{dialled: make(chan struct{})}
		l.current.alive, l.current.end = context.WithCancelCause(context.Background())
		go l.current.dial(l.Server)
	}
	return l.current
}

func (l *link) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.users--
	l.hangUpIfDone()
}

// close ends the connection once no job uses it.
func (l *link) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.hangUpIfDone()
}

func (l *link) hangUpIfDone() {
	if l.closed && l.users == 0 && l.current != nil {
		l.current.end(nats.ErrConnectionClosed)
	}
}

func (c *connection) dial(s Server) {
	defer close(c.dialled)
	var err error
	c.Conn, err = nats.Connect(strings.Join(s.URLs, ","), append(s.admission(),
		nats.Name("segno"), nats.NoReconnect(), nats.Timeout(patience), nats.PingInterval(patience), nats.FlusherTimeout(2*patience),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { c.forbid(err) }),
		nats.ClosedHandler(func(*nats.Conn) { c.end(errLost) }),
	)...)
	if err == nil {
		context.AfterFunc(c.alive, c.Close)
		// How long a call may take is for its context to say, which need have no deadline.
		c.js, err = jetstream.New(c.Conn, jetstream.WithDefaultTimeout(math.MaxInt64))
	}
	if err != nil {
		c.end(fmt.Errorf("cannot connect to NATS: %w", err))
	}
}

// forbid stops the jobs that a refusal is about. The server tells the connection, and never answers the request.
func (c *connection) forbid(err error) {
	if !errors.Is(err, nats.ErrPermissionViolation) {
		return
	}
	text := err.Error()
	for key := range c.jobs.Range {
		if j := key.(*job); j.subject == "" || strings.HasSuffix(text, fmt.Sprintf("Publish to %q", j.subject)) {
			j.stop(err)
		}
	}
	if strings.Contains(text, "Subscription to") {
		// No answer can come back over this connection.
		c.end(err)
	}
}
