package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
)

func TestAWebhookNeedsItsSignatureAndNothingElse(t *testing.T) {
	hookAt := func(path, rest string) string {
		return "sources: [{webhook: " + path + ", verify: {github: '${env.HOOK}'}, " + rest + "}]"
	}
	s := newSite(t, map[string]string{"order.yaml": orderProcess, "bindings.yaml": hookAt("/hooks/pay", "to: order.pay")})
	s.match(s.exits(1, "serve", "."), "^bindings.yaml:1:11: .*HOOK is not set")
	s.setenv("HOOK", "hook-secret")
	s.setenv("SEGNO_TOKEN", "token")
	d := s.serve(".")
	const body = `{"id": 1}`
	send := func(want int, method, path, key string) {
		t.Helper()
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(body))
		status, answer, err := d.request(method, path, body, http.Header{
			"X-Hub-Signature-256": {fmt.Sprintf("sha256=%x", mac.Sum(nil))}, "X-Github-Delivery": {"1"}, "Origin": {"https://pay.example.com"},
		})
		if status != want {
			t.Fatalf("%s %s: got %d %s %v, want %d", method, path, status, answer, err, want)
		}
	}
	id := s.place(1)
	send(401, "POST", "/hooks/pay", "wrong")
	send(405, "PUT", "/hooks/pay", "hook-secret")
	for _, path := range []string{"/hooks/pay/", "/hooks/pay/../../v1/instances", "/hooks%2Fpay", "/hooks"} {
		send(403, "POST", path, "hook-secret")
	}
	s.match(s.segno("show", id), "waiting")
	send(202, "POST", "/hooks/pay?attempt=1", "hook-secret")
	s.match(s.segno("show", id), "completed")

	for _, broken := range []string{hookAt("/new", "to: order.py"), strings.Replace(hookAt("/new", "to: order.pay"), "HOOK", "UNSET", 1)} {
		s.write("bindings.yaml", broken)
		d.signal(syscall.SIGHUP)
		d.await("the reload failed")
		send(202, "POST", "/hooks/pay", "hook-secret")
	}
	s.write("bindings.yaml", hookAt("/new", "to: order.pay"))
	d.signal(syscall.SIGHUP)
	d.await("reloaded")
	send(403, "POST", "/hooks/pay", "hook-secret")
	send(202, "POST", "/new", "hook-secret")
	d.signal(syscall.SIGTERM)
	d.await("a source has stopped")
	d.await("draining")
	d.ends("stopped", 0)
}

func TestCheckResolvesSourcesWhenItHasTheProcesses(t *testing.T) {
	const daily = "sources:\n- {schedule: '@daily', to: ordr}\n- {schedule: '@daily', to: order.py}\n"
	s := newSite(t, map[string]string{"a/order.yaml": orderProcess, "a/bindings.yaml": daily, "b/bindings.yaml": daily})
	for _, command := range []string{"check", "serve"} {
		s.match(s.exits(1, command, "a"), `^a/bindings.yaml:2:28: there is no process "ordr"`, `to: ordr`, `did you mean "order"`, `:3:28: .*"py"`)
	}
	s.segno("check", "a/bindings.yaml", "b")
	if out := s.exits(1, "check", "a/bindings.yaml", "a/order.yaml"); strings.Contains(out, "no process") {
		t.Errorf("a process that was not given is missed:\n%s", out)
	}
	s.match(s.segno("run", "a/order.yaml", "--send", `place={"id":1}`, "--send", `pay={"id":1}`), `^"first"`)
}

func TestTwoFoldersClashOnlyWhenServedTogether(t *testing.T) {
	const hook = "sources: [{webhook: /h, verify: {github: s}, to: %s}]"
	s := newSite(t, map[string]string{
		"a/p.yaml": orderProcess, "a/bindings.yaml": fmt.Sprintf(hook, "order"),
		"b/p.yaml": chargeProcess, "b/bindings.yaml": strings.Replace(mockBank("1"), "bank", "charge/bank", 1) + "\n" + fmt.Sprintf(hook, "charge"),
	})
	s.segno("check", ".")
	s.match(s.exits(1, "serve", "."), `^b/bindings.yaml:2:11: .* same messages as the one at a/bindings.yaml:1:11`)
	s.write("a/bindings.yaml", "partners: {}")
	s.serve(".").completes(s.start("charge"), "1")
}

func TestRunLoadsTheProcessesThatItCalls(t *testing.T) {
	s := newSite(t, map[string]string{
		"charge.yaml": chargeProcess, "bindings.yaml": "partners: {bank: {process: teller}}", "broken.yaml": "process: other\nwiat: 1",
	})
	s.match(s.exits(1, "run", "charge.yaml"), `^bindings.yaml:1:18: there is no process "teller"`, "put its file there")
	s.write("desk.yaml", `segno: 1
process: teller
do:
  - {receive: charge, createInstance: true, into: amount}
  - {reply: charge, with: "${amount * 2}"}
  - wait: 1000d
`)
	if out := s.segno("run", "charge.yaml", "--quiet"); out != "10\n" {
		t.Errorf("got %q", out)
	}
}
