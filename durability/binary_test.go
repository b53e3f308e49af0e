package durability_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/segno/segno/internal/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m) }

// writeFolder returns a new folder with these files.
func writeFolder(t testing.TB, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return folder
}

// node is `segno serve` as a process of its own, which can be killed and started again.
type node struct {
	t       testing.TB
	command []string
	process *exec.Cmd
	// log has all that it has written, once logged is closed.
	log    strings.Builder
	logged chan struct{}

	mu  sync.Mutex
	url string
	// listening is closed while there is a url.
	listening chan struct{}
}

func newNode(t testing.TB, args ...string) *node {
	file := programtest.Build(t, "cmd/segno")
	n := &node{t: t, command: append([]string{file, "serve", "--listen", "127.0.0.1:0"}, args...), listening: make(chan struct{})}
	t.Cleanup(n.kill)
	return n
}

var listeningAt = regexp.MustCompile(`listening.*(http://127\.0\.0\.1:\d+)`)

// launch starts the process, and does not wait for it to listen.
func (n *node) launch() {
	n.process, n.logged = exec.Command(n.command[0], n.command[1:]...), make(chan struct{})
	stderr, err := n.process.StderrPipe()
	must(n.t, err)
	must(n.t, n.process.Start())
	go func() {
		defer close(n.logged)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			n.log.WriteString(lines.Text() + "\n")
			if match := listeningAt.FindStringSubmatch(lines.Text()); match != nil {
				n.mu.Lock()
				n.url = match[1]
				close(n.listening)
				n.mu.Unlock()
			}
		}
	}()
}

func (n *node) start() {
	n.launch()
	select {
	case <-n.listening:
	case <-n.logged:
		n.t.Fatalf("the server did not start:\n%s", &n.log)
	}
}

// kill sends SIGKILL, and waits until the process has gone.
func (n *node) kill() {
	if n.process == nil {
		return
	}
	// Clients wait here meanwhile, so that none turns to a port that has been given up.
	n.forgetURL()
	_ = n.process.Process.Kill()
	<-n.logged
	n.forgetURL()
	if _ = n.process.Wait(); n.process.ProcessState.Exited() {
		n.t.Errorf("the server ended by itself:\n%s", &n.log)
	}
	n.process = nil
}

func (n *node) forgetURL() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.url != "" {
		n.url, n.listening = "", make(chan struct{})
	}
}

// address waits until the node listens.
func (n *node) address(ctx context.Context) (string, error) {
	for {
		n.mu.Lock()
		url, listening := n.url, n.listening
		n.mu.Unlock()
		if url != "" {
			return url, nil
		}
		select {
		case <-listening:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// After either of these, a request may or may not have got through.
var (
	errNoAnswer    = errors.New("no answer")
	errUnavailable = errors.New("503")
)

// ask makes one request, a POST if it has a body, and decodes a 2xx answer.
func (n *node) ask(ctx context.Context, path, key string, body, answer any) error {
	url, err := n.address(ctx)
	if err != nil {
		return err
	}
	status, data, err := exchange(ctx, url+path, key, body)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", errNoAnswer, err)
	case status == http.StatusServiceUnavailable:
		return fmt.Errorf("%w: %s: %s", errUnavailable, path, data)
	case status/100 != 2:
		return fmt.Errorf("%s: %d %s", path, status, data)
	}
	return json.Unmarshal(data, answer)
}

func exchange(ctx context.Context, url, key string, body any) (status int, data []byte, err error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
		if data, err = json.Marshal(body); err != nil {
			return 0, nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(data))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	return response.StatusCode, data, err
}

// inParallel does the jobs numbered from 0 to count on so many goroutines. Each stops at its first error.
func inParallel(count, goroutines int, do func(int) error) error {
	errs := make([]error, goroutines)
	var all sync.WaitGroup
	for g := range goroutines {
		all.Go(func() {
			for i := g; i < count && errs[g] == nil; i += goroutines {
				errs[g] = do(i)
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}
