package samples_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/internal/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m) }

// serve runs the README's command for a bindings file, on a copy of the sample. It returns the server's URL and the copy.
func serve(t *testing.T, sample, bindings string, env ...string) (url, folder string) {
	command := regexp.MustCompile(`segno (serve samples/` + sample + ` --bind \S+/` + bindings + `.*)`).FindStringSubmatch(read(t, "README.md"))
	if command == nil {
		t.Fatalf("README.md has no command that serves %s with %s", sample, bindings)
	}
	root := t.TempDir()
	folder = filepath.Join(root, "samples", sample)
	must(t, os.MkdirAll(folder, 0o700))
	files, err := filepath.Glob(filepath.Join(sample, "*.yaml"))
	must(t, err)
	for _, file := range files {
		must(t, os.WriteFile(filepath.Join(root, "samples", file), []byte(read(t, file)), 0o600))
	}
	server := exec.Command(programtest.Build(t, "cmd/segno"), append(strings.Fields(command[1]), "--listen", "127.0.0.1:0")...)
	server.Dir = root
	return listen(t, server, env...), folder
}

var listening = regexp.MustCompile(`listening.*(http://127\.0\.0\.1:\d+)`)

// listen runs a server until the test ends, and returns the URL that it logs.
func listen(t *testing.T, server *exec.Cmd, env ...string) string {
	server.Env = append(append(server.Environ(), "SEGNO_TOKEN=", "SEGNO_SEND_TOKEN="), env...)
	stderr, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	url, ended := make(chan string, 1), make(chan struct{})
	go func() {
		defer close(ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			t.Log(lines.Text())
			if match := listening.FindStringSubmatch(lines.Text()); match != nil {
				url <- match[1]
			}
		}
	}()
	t.Cleanup(func() {
		_ = server.Process.Kill()
		<-ended
		_ = server.Wait()
	})
	select {
	case at := <-url:
		return at
	case <-ended:
		t.Fatalf("%s did not start", server)
		return ""
	}
}

// ask makes a request, which is a POST if it has a body, and decodes its 200.
func ask(url, token, body string, answer any) error {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}

// await asks until something is so. Its minute only bounds a test that fails.
func await(t *testing.T, what string, so func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !so(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
