package monitor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/server"
	"github.com/segno/segno/store/memory"
)

const operatorToken, annToken, senderToken = "operator-secret", "ann-sécret", "sender-secret"

// subPath is where a proxy might put the server. No address in the monitor may start from the root.
const subPath = "/segno"

// site is a server on the processes of testdata, whose ids count from 1.
type site struct {
	*testing.T
	engine *segno.Engine
	url    string
	// down makes the server answer as a proxy does whose server is gone.
	down atomic.Bool
}

// newSite needs the operator's token if one is given.
func newSite(t *testing.T, token string, changes ...func(*server.Config)) *site {
	s := &site{T: t}
	var processes []*segno.Process
	for _, name := range []string{"order", "family", "loop"} {
		p, err := segno.Load("testdata/" + name + ".yaml")
		s.must(err)
		processes = append(processes, p)
	}
	logger := slog.New(slog.DiscardHandler)
	people, err := server.NewPeople([]*dsl.Person{{Name: "ann", Token: "${env.ANN}", Groups: []string{"clerks"}}}, func(string) (string, bool) { return annToken, true })
	s.must(err)
	s.engine, err = segno.New(segno.Config{Processes: processes, Store: memory.New(), SequentialIDs: true, Logger: logger})
	s.must(err)
	t.Cleanup(func() { s.engine.Close() })
	config := server.Config{Loopback: true, Token: token, SendToken: senderToken, People: func() server.People { return people }, Logger: logger}
	for _, change := range changes {
		change(&config)
	}
	handler := http.StripPrefix(subPath, server.New(s.engine, config))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.RequestURI+r.Referer(), "cret") {
			t.Errorf("a token is in %s or its referrer", r.RequestURI)
		}
		if s.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	s.url = web.URL + subPath
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) settle() {
	s.Helper()
	_, err := s.engine.Settle(s.Context())
	s.must(err)
}

// send returns the id of the instance that took the message, once that has done all it can.
func (s *site) send(operation, format string, args ...any) string {
	s.Helper()
	receipt, err := s.engine.Send(s.Context(), "order", operation, json.RawMessage(fmt.Sprintf(format, args...)))
	s.must(err)
	s.settle()
	return receipt.Instance
}

func (s *site) start(process, input string) string {
	s.Helper()
	id, err := s.engine.Start(s.Context(), process, json.RawMessage(input))
	s.must(err)
	s.settle()
	return id
}

var closeBrowser = func() {}

var browser = sync.OnceValues(func() (context.Context, error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	closeBrowser = stop
	return ctx, chromedp.Do(ctx)
})

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

// tab is a site in the browser. Whatever reaches its console fails the test, but for the statuses that it expects.
type tab struct {
	*site
	ctx context.Context
}

func (s *site) browse(statuses ...int) tab {
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") == "" {
		s.Skip("chromium is not installed (apt-get install chromium)")
	}
	parent, err := browser()
	s.must(err)
	ctx, closeTab := chromedp.NewContext(parent)
	s.must(chromedp.Do(ctx, chromedp.EmulateViewport(1280, 900)))
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for m, err := range messages {
			expected := false
			for _, status := range statuses {
				expected = expected || m.Source == "network" && strings.Contains(m.Text, fmt.Sprintf("status of %d ", status))
			}
			if err == nil && !expected {
				s.Errorf("the console has %s: %s (%s:%d)", m.Type, m.Text, m.URL, m.Line+1)
			}
		}
	})
	s.Cleanup(func() {
		closeTab()
		reading.Wait()
	})
	return tab{s, ctx}
}

// patience is well above the minute for which a page may rest after a slow refresh.
const patience = 3 * time.Minute

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, stop := context.WithTimeout(b.ctx, patience)
	defer stop()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.Fatalf("%v, on a page with:\n%s", err, b.eval("document.body.innerText"))
	}
}

func (b tab) eval(expression string) string {
	b.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	b.must(err)
	return text
}

// until waits for an expression to be true. Its arguments are put in as JavaScript's strings.
func (b tab) until(format string, args ...any) {
	b.Helper()
	condition := fmt.Sprintf(format, args...)
	script := fmt.Sprintf(`new Promise((done) => { const end = Date.now() + %d, look = () => %s ? done(true) : Date.now() > end ? done(false) : setTimeout(look, 10); look() })`,
		patience.Milliseconds(), "("+condition+")")
	met, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise))
	if err != nil || !met {
		b.Fatalf("%s did not come true (%v), on a page with:\n%s", condition, err, b.eval("document.body.innerText"))
	}
}

// open loads the monitor, or moves within it.
func (b tab) open(page string) {
	b.Helper()
	if b.eval("location.protocol") != "http:" {
		b.do(chromedp.Navigate(b.url + "/#/" + page))
	} else {
		b.eval(fmt.Sprintf(`(window.before = document.querySelector(".content > *"), location.hash = %q)`, "#/"+page))
	}
	b.until(`document.querySelector("h1") && !window.before?.isConnected`)
}

// sees waits until some element of a selector shows each of the texts.
func (b tab) sees(selector string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		b.until(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && !e.closest("[inert]") && e.textContent.includes(%q))`, selector, text)
	}
}

func (b tab) has(count int, selector string) {
	b.Helper()
	b.until(`document.querySelectorAll(%q).length === %d`, selector, count)
}

// focus goes to the last link, button or summary that starts with a text, or to the field with such a label.
func (b tab) focus(name string) {
	b.Helper()
	b.until(`((e) => e && (e.focus(), document.activeElement === e))([...(document.querySelector("dialog") ?? document).querySelectorAll("a, button, summary, label")]
		.filter((e) => e.checkVisibility() && e.textContent.startsWith(%q)).map((e) => e.control ?? e).at(-1))`, name)
}

// press and write use only the keyboard.
func (b tab) press(name string) {
	b.Helper()
	b.focus(name)
	b.do(chromedp.KeyEvent("\r"))
}

func (b tab) write(label, keys string) {
	b.Helper()
	b.focus(label)
	b.eval(`document.activeElement.select?.()`)
	b.do(chromedp.KeyEvent(keys))
}

// coloured waits until the diagram has an activity in a state.
func (b tab) coloured(activity, state string) {
	b.Helper()
	b.has(1, fmt.Sprintf(`.activity[aria-label*=%q][data-tone=%s]`, activity, state))
}
