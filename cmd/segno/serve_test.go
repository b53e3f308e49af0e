package main

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/segno/segno/server/api"
)

const orderProcess = `segno: 1
process: order
correlationSets: {byOrder: {place: message.id, pay: message.id}}
do:
  - {receive: place, createInstance: true, into: order, correlate: byOrder}
  - {receive: pay, into: payment, correlate: byOrder}
output: first
`

const chargeProcess = `segno: 1
process: charge
partners: {bank: }
do:
  - {invoke: bank.charge, with: 5, into: receipt, timeout: 1h}
output: ${receipt}
`

func mockBank(reply string) string {
	return "partners: {bank: {mock: {charge: {reply: " + reply + "}}}}"
}

func (s *site) place(order int) string {
	s.Helper()
	return *decoded[api.Receipt](s, "send", "order", "place", fmt.Sprintf(`{"id": %d}`, order)).Instance
}

func (s *site) pay(order int) {
	s.Helper()
	s.segno("send", "order.pay", fmt.Sprintf(`{"id": %d}`, order))
}

func TestReloadStartsNewInstancesOnTheNewVersion(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess, "order.test.yaml": "tests: broken", "compose.yaml": "services: {}"})
	d := s.serve(".")
	before := s.place(1)
	s.write("order.yaml", strings.Replace(orderProcess, "first", "second", 1))
	s.write("charge.yaml", chargeProcess)
	s.write("bindings.yaml", mockBank("1"))
	d.signal(syscall.SIGHUP)
	s.match(fmt.Sprint(d.await("a process is added"), d.await("a process has a new version"), d.await("reloaded")), "process:charge.*process:order.*changed:2")
	after := s.place(2)

	s.check(os.Remove(filepath.Join(s.dir, "order.yaml")))
	s.write("bindings.yaml", mockBank("2"))
	d.signal(syscall.SIGHUP)
	d.await("a process is removed")
	d.completes(s.start("charge"), "2")
	s.pay(1)
	s.pay(2)
	d.completes(before, `"first"`)
	d.completes(after, `"second"`)
}

func TestABadReloadChangesNothing(t *testing.T) {
	files := map[string]string{"charge.yaml": chargeProcess, "bindings.yaml": mockBank("1")}
	s := newSite(t, files)
	d := s.serve(".")
	for _, c := range []struct{ file, text, want string }{
		{"charge.yaml", chargeProcess + "wiat: 1", "^charge.yaml:7:1: .*wiat"},
		{"charge.yaml", "", "no process to serve"},
		{"bindings.yaml", "partners: {}", "^charge.yaml:3:12: the partner bank is not bound"},
		{"bindings.yaml", "partners: {bank: {http: '${env.BANK}'}}", "BANK is not set"},
	} {
		s.write(c.file, c.text)
		d.signal(syscall.SIGHUP)
		s.match(d.await("cannot reload")["error"].(string), c.want)
		d.await("the reload failed")
		d.completes(s.start("charge"), "1")
		s.write(c.file, files[c.file])
	}
}

func TestEachFolderHasItsOwnBindings(t *testing.T) {
	named := func(name string) string {
		return strings.Replace(chargeProcess, "process: charge", "process: "+name, 1)
	}
	s := newSite(t, map[string]string{
		"a/p.yaml": named("a"), "a/bindings.yaml": mockBank("1"),
		"b/p.yaml": named("b"), "b/bindings.yaml": mockBank("2"),
		"c/p.yaml": strings.Replace(named("c"), "partners: {bank: }", mockBank("3"), 1),
	})
	for args, want := range map[string]map[string]string{
		".":                        {"a": "1", "b": "2", "c": "3"},
		"a c":                      {"a": "1", "c": "3"},
		". --bind b/bindings.yaml": {"a": "2", "b": "2", "c": "2"},
	} {
		d := s.serve(append(strings.Fields(args), "--store", "memory")...)
		for process, output := range want {
			d.completes(s.start(process), output)
		}
	}
}

func TestDrainStoresTheAnswerOfACallInFlight(t *testing.T) {
	s := newSite(t, map[string]string{"charge.yaml": chargeProcess})
	bank := s.bank()
	d := s.serve(".", "--drain", "1h")
	waited := make(chan string)
	go func() {
		status, answer, err := d.request("POST", "/v1/processes/charge/instances?wait=1h", "", http.Header{})
		waited <- fmt.Sprint(status, " ", answer, err)
	}()
	inFlight := <-bank
	d.signal(syscall.SIGTERM)
	s.match(<-waited, `^201 .*"status":"waiting"`)
	d.await("draining")
	// A supervisor's second SIGTERM does not cut the drain short.
	d.signal(syscall.SIGTERM)
	s.match(s.exits(1, "list"), "cannot reach a server at "+d.url, "segno serve")
	inFlight.answer <- "7"
	d.ends("stopped", 0)

	d = s.serve(".")
	in := decoded[api.Instances](s, "list").Instances[0]
	if in.Status != "completed" || len(bank) > 0 {
		t.Fatalf("it is %s, after %d more calls", in.Status, len(bank))
	}
	d.completes(in.ID, "7")
}

func TestACallThatOutlastsTheServerIsMadeAgain(t *testing.T) {
	s := newSite(t, map[string]string{"charge.yaml": chargeProcess})
	bank := s.bank()
	d := s.serve(".", "--drain", "1ms")
	id := s.start("charge")
	keys := []string{(<-bank).Get("Idempotency-Key")}
	d.signal(syscall.SIGTERM)
	d.await("the drain was cut short")
	d.ends("stopped", 0)

	d = s.serve(".", "--drain", "1h")
	keys = append(keys, (<-bank).Get("Idempotency-Key"))
	d.signal(os.Interrupt)
	d.await("draining")
	d.signal(os.Interrupt)
	d.ends("quitting", 1)

	d = s.serve(".")
	last := <-bank
	keys = append(keys, last.Get("Idempotency-Key"))
	last.answer <- "7"
	d.completes(id, "7")
	if keys[0] == "" || keys[0] != keys[1] || keys[0] != keys[2] {
		t.Errorf("the keys are %q", keys)
	}
}

func TestASecondServerIsRefused(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess})
	address := strings.TrimPrefix(s.serve(".").url, "http://")
	s.match(s.exits(1, "serve", ".", "--listen", address), "segno.db.*another engine is using the store")
	s.match(s.exits(1, "serve", ".", "--listen", address, "--store", "other.db"), "address already in use.*--listen")
	s.place(1)
}

func TestTokens(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess})
	s.setenv("SEGNO_TOKEN", "operator\n")
	s.setenv("SEGNO_SEND_TOKEN", "partner")
	s.serve(".")
	s.segno("list")
	s.setenv("SEGNO_TOKEN", "")
	s.match(s.exits(1, "list"), "set SEGNO_TOKEN")
	s.setenv("SEGNO_TOKEN", "guess")
	s.match(s.exits(1, "cancel", "1", "2"), `\Asegno: 1: .*SEGNO_TOKEN is not the token.*\n\z`)
	s.setenv("SEGNO_TOKEN", "partner")
	s.match(s.exits(1, "show", s.place(1)), "may only send")
}

func TestATraceReachesThePartnerAndTheCollector(t *testing.T) {
	const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	for variable, path := range map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": "/v1/traces", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "/", "UNRELATED": ""} {
		t.Run(variable, func(t *testing.T) {
			s := newSite(t, map[string]string{"charge.yaml": chargeProcess})
			exports := make(chan string, 10)
			collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				exports <- r.URL.Path + " " + string(body)
			}))
			defer collector.Close()
			s.setenv(variable, collector.URL)
			// Only the flush at the exit can export anything.
			s.setenv("OTEL_BSP_SCHEDULE_DELAY", "3600000")
			bank := s.bank()
			d := s.serve(".", "--drain", "1h")
			_, _, err := d.request("POST", "/v1/processes/charge/instances", "", http.Header{"Traceparent": {"00-" + traceID + "-00f067aa0ba902b7-01"}})
			s.check(err)
			charge := <-bank
			s.match(charge.Get("Traceparent"), "^00-"+traceID+"-")
			charge.answer <- "7"
			d.signal(syscall.SIGTERM)
			d.ends("stopped", 0)
			if exported := len(exports) > 0; exported != (path != "") {
				t.Fatalf("exported: %v", exported)
			} else if exported {
				export := <-exports
				s.match(export, `\A`+path+" ", "service.name", "start charge", "invoke bank.charge")
				s.match(hex.EncodeToString([]byte(export)), traceID)
			}
		})
	}
}

func TestABackupUnderLoadOpensAndFinishes(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess})
	d := s.serve(".")
	const before = 150
	var load sync.WaitGroup
	loaded, enough := make(chan struct{}), make(chan struct{})
	load.Go(func() {
		for order := 1; ; order++ {
			if status, answer, err := d.request("POST", "/v1/processes/order/operations/place", `{"id":`+strconv.Itoa(order)+`}`, http.Header{}); status != http.StatusAccepted {
				t.Error(status, answer, err)
			}
			if order == before {
				close(loaded)
			}
			select {
			case <-enough:
				return
			default:
			}
		}
	})
	<-loaded
	output, err := s.command("backup", "copy.db").CombinedOutput()
	close(enough)
	if load.Wait(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	s.match(s.exits(1, "backup", "copy.db"), "copy.db.*exists")

	d = s.serve(".", "--store", "copy.db")
	copied := decoded[api.Instances](s, "list", "--limit", "0").Instances
	if len(copied) < before {
		t.Fatalf("the copy has %d instances", len(copied))
	}
	for i, in := range copied {
		_, _, err := d.request("POST", "/v1/processes/order/operations/pay", `{"id":`+strconv.Itoa(i+1)+`}`, http.Header{})
		s.check(err)
		d.completes(in.ID, `"first"`)
	}
}

func TestRetainPurgesOnlyWhatHasEnded(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess})
	d := s.serve(".", "--retain", "0")
	ended, waiting := s.place(1), s.place(2)
	s.pay(1)
	d.completes(ended, `"first"`)
	d.signal(syscall.SIGTERM)
	d.ends("stopped", 0)

	s.serve(".", "--retain", "1ms").purges(ended)
	s.match(s.segno("list"), `\AID .*\n`+waiting+` +order +waiting .*\n\z`)
}
