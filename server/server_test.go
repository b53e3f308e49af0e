package server

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno"
)

func TestWhatHasNoRouteIsAnErrorInJSON(t *testing.T) {
	r := newRig(t)
	for _, path := range []string{"/nothing", "/v1", "/v1/instances/", "//v1/instances", "/v1/x/../instances", "*"} {
		r.get(path).fails(404, "notFound").header("Content-Type", "application/json")
	}
	r.do("DELETE", "/v1/instances/1", nil).fails(405, "methodNotAllowed").header("Allow", "GET, HEAD")
	r.get("/v1/instances/1/cancel").fails(405, "methodNotAllowed").header("Allow", "POST")
	r.post("/v1/processes", "segno: 1").fails(405, "methodNotAllowed")
	r.do("HEAD", "/healthz", nil).has(200)
	r.get("/").has(200, `"version":"1.2.3"`)
}

func TestAPanicIs500AndItsCauseIsLogged(t *testing.T) {
	r := newRig(t)
	r.disk.panics.Store(true)
	r.get("/v1/instances").fails(500, "internal").lacks("broken")
	r.disk.panics.Store(false)
	r.get("/metrics").has(200, `segno_http_requests_total{code="500",route="GET /v1/instances"} 1`)
	if log := r.log.String(); !strings.Contains(log, "a broken store") {
		t.Errorf("the log is %s", log)
	}
}

func TestAFullDiskIs503UntilItHasRoom(t *testing.T) {
	play(t, func(r *rig) {
		r.get("/healthz").is(200, `{"status":"ready"}`)
		r.disk.full.Store(true)
		r.send("order.pay", `{"id":1}`).fails(503, "unavailable").header("Retry-After", "1").lacks("/var").lacks(`"id"`)
		r.post(jobs, "").fails(503, "unavailable").lacks("/var")
		pass(time.Hour)
		r.get("/healthz").fails(503, "unavailable").lacks("/var")
		r.get("/v1/messages").is(200, `{"messages":[]}`)

		r.disk.full.Store(false)
		pass(time.Second)
		r.get("/healthz").has(200)
		r.send("order.pay", `{"id":1}`).has(202)
	})
}

func TestAnUnreadableStoreLeavesTheOtherMetrics(t *testing.T) {
	r := newRig(t)
	r.disk.unreadable.Store(true)
	for _, path := range []string{"/v1/processes", "/v1/instances", "/v1/instances/1", "/v1/messages"} {
		r.get(path).fails(503, "unavailable").lacks("/var")
	}
	r.get("/metrics").has(200, "segno_commits_total").lacks("segno_instances{")
}

func TestMetrics(t *testing.T) {
	play(t, func(r *rig) {
		r.send("order.place", `{"id":1}`)
		r.send("order.place", `{"id":1}`)
		r.post(jobs+"?wait=1h", `"charge"`)
		r.bank = func(context.Context, any) (any, error) {
			pass(2 * time.Second)
			return nil, &segno.Fault{Name: "stranger"}
		}
		r.post(jobs+"?wait=1h", `"charge"`)
		r.send("order.stranger", "")
		r.get("/stranger")
		r.do("stranger", "/healthz", nil)
		r.get("/metrics").lacks("stranger").has(200,
			`segno_instances{process="order",status="waiting"} 1`,
			`segno_instances{process="echo",status="suspended"} 0`,
			`segno_messages_total{fate="consumed",operation="place",process="order"} 1`,
			`segno_messages_total{fate="refused",operation="place",process="order"} 1`,
			`segno_calls_total{operation="charge",outcome="ok",partner="bank",process="job"} 1`,
			`segno_calls_total{operation="charge",outcome="fault",partner="bank",process="job"} 1`,
			`segno_call_duration_seconds_sum{operation="charge",partner="bank",process="job"} 2`,
			`segno_instances_ended_total{process="job",status="faulted"} 1`,
			`segno_instance_duration_seconds_sum{process="job"} 2`,
			`segno_commits_total{outcome="failed"} 0`,
			`segno_steps_total 5`,
			`segno_http_requests_total{code="409",route="POST /v1/processes/{process}/operations/{operation}"} 1`,
			`segno_http_requests_total{code="404",route="other"} 1`,
			`segno_build_info{version="1.2.3"} 1`,
			"go_goroutines",
		)
	})
}
