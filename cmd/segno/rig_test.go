package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
)

// site is a folder in which a test runs the binary, with nothing of the machine's environment.
type site struct {
	*testing.T
	dir string
	env []string
}

func newSite(t *testing.T, files map[string]string) *site {
	if runtime.GOOS == "windows" {
		t.Skip("a server is steered by signals")
	}
	t.Parallel()
	s := &site{T: t, dir: t.TempDir(), env: []string{"TZ=UTC", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}}
	for name, text := range files {
		s.write(name, text)
	}
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, text string) {
	name = filepath.Join(s.dir, name)
	s.check(os.MkdirAll(filepath.Dir(name), 0o700))
	s.check(os.WriteFile(name, []byte(text), 0o600))
}

func (s *site) setenv(name, value string) { s.env = append(s.env, name+"="+value) }

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "segno", args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

// exits runs a command that must exit with a code, and returns its stdout followed by its stderr.
func (s *site) exits(code int, args ...string) string {
	s.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		s.Fatalf("segno %q: want exit status %d, got %v\n%s%s", args, code, err, &stdout, &stderr)
	}
	return stdout.String() + stderr.String()
}

func (s *site) segno(args ...string) string { s.Helper(); return s.exits(0, args...) }

func (s *site) start(args ...string) string {
	s.Helper()
	return strings.TrimSpace(s.segno(append([]string{"start"}, args...)...))
}

func (s *site) match(text string, patterns ...string) {
	s.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			s.Fatalf("no match for %s in\n%s", pattern, text)
		}
	}
}

func decoded[T any](s *site, args ...string) (value T) {
	s.Helper()
	s.check(json.Unmarshal([]byte(s.segno(append(args, "--json")...)), &value))
	return value
}

// daemon is a running server.
type daemon struct {
	*site
	cmd *exec.Cmd
	url string
	log chan map[string]any
	// read has the records that await has passed.
	read strings.Builder
}

// serve starts a server on a free port, and points the site's commands at it.
func (s *site) serve(args ...string) *daemon {
	s.Helper()
	d := &daemon{site: s, log: make(chan map[string]any, 10_000)}
	d.cmd = s.command(append([]string{"serve", "--listen", "127.0.0.1:0", "--log-format", "json"}, args...)...)
	stderr, err := d.cmd.StderrPipe()
	s.check(err)
	s.check(d.cmd.Start())
	go func() {
		defer close(d.log)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			var record map[string]any
			if json.Unmarshal(lines.Bytes(), &record) != nil {
				record = map[string]any{"unstructured": lines.Text()}
			}
			d.log <- record
		}
	}()
	s.Cleanup(func() { _ = d.cmd.Wait() }) // The end of the test's context has killed it.
	d.url = d.await("listening")["url"].(string)
	s.setenv("SEGNO_SERVER", d.url)
	return d
}

// await returns the next record of the log whose message starts with some text.
func (d *daemon) await(message string) map[string]any {
	d.Helper()
	for record := range d.log {
		d.Log(record)
		fmt.Fprintln(&d.read, record)
		if text, ok := record["msg"].(string); !ok {
			d.Errorf("a line of the log is no record: %v", record)
		} else if strings.HasPrefix(text, message) {
			return record
		}
	}
	d.Fatalf("the server ended without logging %q", message)
	return nil
}

func (d *daemon) signal(signal os.Signal) { d.check(d.cmd.Process.Signal(signal)) }

func (d *daemon) ends(lastMessage string, code int) {
	d.Helper()
	d.await(lastMessage)
	if err := d.cmd.Wait(); d.cmd.ProcessState.ExitCode() != code {
		d.Fatalf("want exit status %d, got %v", code, err)
	}
}

func (d *daemon) request(method, path, body string, header http.Header) (status int, answer string, err error) {
	request, err := http.NewRequestWithContext(d.Context(), method, d.url+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header, request.Close = header, true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	data, err := io.ReadAll(response.Body)
	return response.StatusCode, string(data), errors.Join(err, response.Body.Close())
}

// settled waits until an instance has ended or is suspended.
func (d *daemon) settled(id string) (in api.Instance) {
	d.Helper()
	_, answer, err := d.request("GET", "/v1/instances/"+id+"?wait=5m", "", http.Header{})
	d.check(errors.Join(err, json.Unmarshal([]byte(answer), &in)))
	return in
}

func (d *daemon) completes(id, output string) {
	d.Helper()
	if in := d.settled(id); in.Status != "completed" || string(in.Output) != output {
		d.Fatalf("want it completed with %s, got %s with %s %s", output, in.Status, in.Output, in.Reason)
	}
}

// purges waits until an instance is gone.
func (d *daemon) purges(id string) {
	d.Helper()
	for range time.Tick(50 * time.Millisecond) {
		status, _, err := d.request("GET", "/v1/instances/"+id, "", http.Header{})
		if d.check(err); status == http.StatusNotFound {
			return
		}
	}
}

// call has its own answer, which the call of a server that has died cannot take.
type call struct {
	http.Header
	answer chan string
}

// bank returns the calls to a partner, which it binds in bindings.yaml.
func (s *site) bank() <-chan call {
	calls := make(chan call, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		c := call{r.Header, make(chan string, 1)}
		calls <- c
		select {
		case answer := <-c.answer:
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, answer)
		case <-r.Context().Done():
		}
	}))
	s.Cleanup(server.Close)
	s.write("bindings.yaml", "partners: {bank: {http: '"+server.URL+"'}}")
	return calls
}
