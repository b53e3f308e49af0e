package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"segno": main}) }

func TestScripts(t *testing.T) {
	cases, err := filepath.Abs("../../testdata/cases")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CASES", cases)
			env.Values[callsKey{}] = make(chan string, 100)
			return nil
		},
		Condition: func(name string) (bool, error) {
			path, ok := strings.CutPrefix(name, "exists:")
			if !ok {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			_, err := os.Stat(path)
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serve, "marked": marked, "repeat": repeat},
	})
}

// exits CODE ARG... runs segno, which must exit with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("segno", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

// repeat FILE COUNT TEXT adds so many copies of a text to a file.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	file, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	ts.Check(err)
	_, err = file.WriteString(strings.Repeat(args[2], n))
	ts.Check(errors.Join(err, file.Close()))
}

// marked FOLDER holds the last stdout to the "# error: WORD" markers of the folder's files.
func marked(ts *testscript.TestScript, _ bool, args []string) {
	files, err := filepath.Glob(filepath.Join(args[0], "*.yaml"))
	if err != nil || len(files) == 0 {
		ts.Fatalf("no files in %s: %v", args[0], err)
	}
	printed := strings.Split(ts.ReadFile("stdout"), "\n")
	for _, file := range files {
		for i, line := range strings.Split(ts.ReadFile(file), "\n") {
			_, word, isMarked := strings.Cut(line, "# error: ")
			var messages string
			for _, report := range printed {
				if message, ok := strings.CutPrefix(report, fmt.Sprintf("%s:%d:", file, i+1)); ok {
					messages += message
				}
			}
			if isMarked != (messages != "") || !strings.Contains(strings.ToLower(messages), strings.ToLower(strings.TrimSpace(word))) {
				ts.Fatalf("%s:%d: marked %q, but got %q", file, i+1, word, messages)
			}
		}
	}
}

// serve starts a partner on loopback at $PARTNER, and "serve await" waits for its next call and prints it.
// It echoes, except that it declines /decline and never answers /hang.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) > 0 {
		fmt.Fprintln(ts.Stdout(), <-partnerCalls(ts))
		return
	}
	calls := partnerCalls(ts)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		calls <- fmt.Sprintf("%s %s %s key=%s token=%s", r.Method, r.URL.Path, body, r.Header.Get("Idempotency-Key"), r.Header.Get("Authorization"))
		w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
		switch r.URL.Path {
		case "/hang":
			<-r.Context().Done()
		case "/decline":
			w.WriteHeader(http.StatusPaymentRequired)
		default:
			_, _ = w.Write(body)
		}
	}))
	ts.Defer(func() {
		server.CloseClientConnections()
		server.Close()
	})
	ts.Setenv("PARTNER", server.URL)
}

type callsKey struct{}

func partnerCalls(ts *testscript.TestScript) chan string { return ts.Value(callsKey{}).(chan string) }
