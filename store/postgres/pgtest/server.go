package pgtest

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Server is a throw-away PostgreSQL on a free loopback port, with its files in a temporary folder.
type Server struct {
	binaries, dir, password string
	port                    int
	settings                []string
	// claim keeps other throw-away servers from the port.
	claim io.Closer
	// guard removes the server once its input ends, which it does however this program ends.
	guard *exec.Cmd
	input io.Closer
}

// Binaries returns the folder of PostgreSQL's server programs.
func Binaries() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		return filepath.Dir(initdb), err
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("PostgreSQL is not installed (apt-get install postgresql)")
}

// Launch makes a server and starts it. Each setting is NAME=VALUE.
func Launch(binaries string, settings ...string) (*Server, error) {
	dir, err := os.MkdirTemp("", "segno-pg-")
	if err != nil {
		return nil, err
	}
	s := &Server{binaries: binaries, dir: dir, password: rand.Text(), settings: settings}
	if err := s.create(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// claimPort finds a port that stays free while the server is down. It is below those that systems give out by themselves,
// and is claimed by holding the UDP port of the same number.
func (s *Server) claimPort() (err error) {
	const lowest, ports, tries = 20_000, 10_000, 100
	for range tries {
		s.port = lowest + mathrand.IntN(ports)
		address := "127.0.0.1:" + strconv.Itoa(s.port)
		if s.claim, err = net.ListenPacket("udp", address); err != nil {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return listener.Close()
		}
		_ = s.claim.Close()
	}
	return err
}

func (s *Server) create() error {
	if err := s.claimPort(); err != nil {
		return err
	}
	passwordFile := filepath.Join(s.dir, "password")
	if err := errors.Join(os.WriteFile(passwordFile, []byte(s.password), 0o600), handOver(s.dir, passwordFile)); err != nil {
		return err
	}
	guard, err := s.command("/bin/sh", "-c", `trap '' INT HUP TERM; read _; "$0" stop -s -D "$1/data" -m immediate; rm -rf "$1"`, filepath.Join(s.binaries, "pg_ctl"), s.dir)
	if err != nil {
		return err
	}
	if s.input, err = guard.StdinPipe(); err != nil {
		return err
	}
	if err := guard.Start(); err != nil {
		return err
	}
	s.guard = guard
	if err := s.run("initdb", "-D", "data", "-U", "segno", "--pwfile", passwordFile, "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"); err != nil {
		return err
	}
	return s.Start()
}

// URL is the address of the server's database. It has a query, so more settings can be added with "&".
func (s *Server) URL() string {
	return fmt.Sprintf("postgres://segno:%s@127.0.0.1:%d/postgres?sslmode=disable", s.password, s.port)
}

// Start starts a server that has been stopped, on the same port, and waits until it is ready.
func (s *Server) Start() error {
	settings := append([]string{"listen_addresses=127.0.0.1", "port=" + strconv.Itoa(s.port), "unix_socket_directories=''"}, s.settings...)
	err := s.run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", "-c "+strings.Join(settings, " -c "))
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

// Stop shuts the server down in good order, ending its connections.
func (s *Server) Stop() error { return s.run("pg_ctl", "stop", "-w", "-D", "data", "-m", "fast") }

// Crash stops the server at once, so that it must recover when it starts.
func (s *Server) Crash() error { return s.run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate") }

// Close stops the server and removes its files.
func (s *Server) Close() {
	if s.guard != nil {
		_ = s.input.Close()
		_ = s.guard.Wait()
	}
	if s.claim != nil {
		_ = s.claim.Close()
	}
	_ = os.RemoveAll(s.dir)
}

func (s *Server) run(program string, args ...string) error {
	cmd, err := s.command(filepath.Join(s.binaries, program), args...)
	if err != nil {
		return err
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

func (s *Server) command(program string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	return cmd, runAsOwner(cmd)
}
