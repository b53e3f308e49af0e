// Package natstest runs a real NATS server with JetStream for a test, in its process and on loopback.
package natstest

import (
	"net"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Server is a server that can be stopped and started again, with the same port and data.
type Server struct {
	// URL has no credentials.
	URL string
	// JetStream is the test's own client, which is new after each Start.
	JetStream jetstream.JetStream

	t       testing.TB
	options *server.Options
	client  []nats.Option
	running *server.Server
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server { return StartWith(t, server.Options{}) }

// StartWith runs a server with other options. client is what the test's own client needs to be let in.
func StartWith(t testing.TB, options server.Options, client ...nats.Option) *Server {
	options.Host, options.Port, options.NoSigs, options.NoLog = "127.0.0.1", server.RANDOM_PORT, true, true
	options.JetStream, options.StoreDir = true, t.TempDir()
	// The server's own limits are 2 seconds, which a busy machine can miss.
	options.AuthTimeout, options.TLSTimeout = time.Minute.Seconds(), time.Minute.Seconds()
	s := &Server{t: t, options: &options, client: client}
	t.Cleanup(s.Stop)
	s.Start()
	return s
}

// Start starts a server that has been stopped.
func (s *Server) Start() {
	s.t.Helper()
	var err error
	s.running, err = server.NewServer(s.options.Clone())
	s.must(err)
	if s.running.Start(); !s.running.ReadyForConnections(time.Minute) {
		s.t.Fatal("the NATS server did not start")
	}
	s.URL, s.options.Port = "nats://"+s.running.Addr().String(), s.running.Addr().(*net.TCPAddr).Port
	connection, err := nats.Connect(s.URL, append([]nats.Option{nats.NoReconnect(), nats.Timeout(time.Minute)}, s.client...)...)
	s.must(err)
	s.JetStream, err = jetstream.New(connection, jetstream.WithDefaultTimeout(time.Minute))
	s.must(err)
}

// Stop shuts the server down, if it runs.
func (s *Server) Stop() {
	if s.running != nil {
		s.running.Shutdown()
		s.running.WaitForShutdown()
		s.running = nil
	}
}

// AddStream creates a stream that is kept in files.
func (s *Server) AddStream(name string, subjects ...string) {
	s.t.Helper()
	_, err := s.JetStream.CreateStream(s.t.Context(), jetstream.StreamConfig{Name: name, Subjects: subjects})
	s.must(err)
}

// Publish returns once a stream has these messages.
func (s *Server) Publish(subject string, bodies ...string) {
	s.t.Helper()
	for _, body := range bodies {
		_, err := s.JetStream.Publish(s.t.Context(), subject, []byte(body))
		s.must(err)
	}
}

// Messages returns all that a stream holds, in order. None may have been deleted from its middle.
func (s *Server) Messages(stream string) (messages []*jetstream.RawStreamMsg) {
	s.t.Helper()
	found, err := s.JetStream.Stream(s.t.Context(), stream)
	s.must(err)
	state := found.CachedInfo().State
	for i := range state.Msgs {
		message, err := found.GetMsg(s.t.Context(), state.FirstSeq+i)
		s.must(err)
		messages = append(messages, message)
	}
	return messages
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
