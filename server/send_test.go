package server

import (
	"context"
	"testing"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/segno/segno/server/api"
)

const jobs = "/v1/processes/job/instances"

// pass moves the test's clock.
func pass(d time.Duration) { <-time.After(d) }

func TestOneWayMessagesAndTheirRefusals(t *testing.T) {
	play(t, func(r *rig) {
		r.send("order.pay", `{"id":2}`).is(202, `{"message":"1","instance":null,"fate":"held"}`)
		r.send("order.place", `{"id":1}`).is(202, `{"message":"2","instance":"1","fate":"consumed"}`)
		r.send("order.place", `{"id":1}`).fails(409, "duplicate").header("Segno-Message", "3")
		r.send("order.place", `{}`).fails(400, "invalidMessage", "id")
		r.send("order.ask", `{"id":9}`).fails(404, "noInstance")
		r.send("order.pay?instance=99", `{"id":1}`).fails(404, "noInstance")
		r.send("order.pay?instance=a%0D%0Ab", `{"id":1}`).fails(404, "noInstance").header("Segno-Instance", "")
		r.send("order.pay?instance=", `{"id":1}`).fails(400, "badRequest")
		r.send("order.nothing", `{}`).fails(404, "notFound", "ask, pay, place")
		r.send("nothing.pay", `{}`).fails(404, "notFound")
		r.send("order.pay?instance=1", `{"id":1}`).has(202, `"instance":"1","fate":"consumed"`)
	})
}

func TestTooManyHeld(t *testing.T) {
	play(t, func(r *rig) {
		r.send("order.pay", `{"id":1}`).has(202)
		r.send("order.pay", `{"id":2}`).fails(429, "tooManyHeld").header("Retry-After", "1")
	}, func(r *rig) { r.config.Limits.HeldMessages = 1 })
}

func TestAReplyWithAFaultIs422WhateverItsName(t *testing.T) {
	play(t, func(r *rig) {
		r.send("echo.deny", `{"a":1.50}`).has(422, `{"fault":"duplicate","message":`, `"data":{"a":1.50}}`)
	})
}

func TestALateReplyCanBeFetched(t *testing.T) {
	play(t, func(r *rig) {
		for _, c := range []struct {
			query string
			wait  time.Duration
		}{{"", 30 * time.Second}, {"?wait=500ms", 500 * time.Millisecond}, {"?wait=0s", 0}, {"?wait=0", 0}} {
			began := time.Now()
			r.send("echo.slow"+c.query, `"late"`, "Idempotency-Key: k").fails(504, "timeout", `"id":"1"`, "GET /v1/messages/1/reply").
				header("Location", "/v1/messages/1/reply")
			if took := time.Since(began); took != c.wait {
				r.Errorf("%q waited %s, want %s", c.query, took, c.wait)
			}
		}
		r.restart()
		r.get("/v1/messages/1/reply?wait=2h").is(200, `"late"`).header("Segno-Instance", "1")
		r.get("/v1/messages/1/reply?wait=0s").is(200, `"late"`)
		r.send("echo.slow?wait=0s", `"other"`, "Idempotency-Key: k").is(200, `"late"`)
		r.get("/v1/messages/9/reply").fails(404, "notFound")
		r.send("order.place", `{"id":1}`).header("Segno-Message", "2")
		r.get("/v1/messages/2/reply?wait=0s").fails(409, "notAllowed", "one-way")
	})
}

func TestAHeldRequestIsAnsweredAsItsLaterRefusal(t *testing.T) {
	play(t, func(r *rig) {
		r.send("order.place", `{"id":1}`)
		ask := func() answer { return r.send("order.ask", `{"id":1}`) }
		first, repeat := meanwhile(ask), meanwhile(ask)
		r.send("order.pay", `{"id":1}`).has(202)
		first().fails(404, "noInstance")
		repeat().fails(404, "noInstance")
		r.get("/v1/messages/2/reply").fails(404, "noInstance")
		r.get("/v1/messages/3").has(200, `"fate":"ignored"`, `"original":"2"`)
	})
}

func TestAnIdempotencyKeyGivesTheSameAnswerAcrossARestart(t *testing.T) {
	play(t, func(r *rig) {
		const key = "Idempotency-Key: k"
		r.send("order.place", `{}`, key).fails(400, "invalidMessage")
		paths := []string{"order/operations/place", "echo/operations/echo", "echo/operations/deny", "job/instances"}
		var answers []answer
		for _, path := range paths {
			answers = append(answers, r.post("/v1/processes/"+path, `{"id":1}`, key))
		}
		r.restart()
		for i, path := range paths {
			r.post("/v1/processes/"+path, `{"id":2}`, key).has([]int{202, 200, 422, 201}[i], answers[i].Body.String())
		}
		if n := len(decoded[api.Instances](r.get("/v1/instances")).Instances); n != len(paths) {
			r.Errorf("%d instances, want %d", n, len(paths))
		}
	})
}

func TestStarts(t *testing.T) {
	play(t, func(r *rig) {
		r.post(jobs, `{"a":1}`).has(201, `"status":"completed"`, `"output":{"a":1},"fault":null`, `"waitingFor":[],"keys":[]`).
			header("Location", "/v1/instances/1")
		r.post(jobs, `"throw"`).has(201, `"status":"faulted"`, `"fault":"broken","faultMessage":"it broke","faultData":{"code":7}`)
		r.post(jobs, `"nap"`).has(201, `"status":"waiting"`).lacks(`"ended"`)
		r.post(jobs+"?wait=59m", `"nap"`).has(201, `"status":"waiting"`)
		r.post(jobs+"?wait=61m", `"nap"`).has(201, `"status":"completed"`, `"ended"`)
		r.post("/v1/processes/order/instances", `{}`).fails(409, "notAllowed", "send it place")
		r.post("/v1/processes/nothing/instances", `{}`).fails(404, "notFound")
	})
}

func TestDrainingEndsWaitsAtOnce(t *testing.T) {
	play(t, func(r *rig) {
		began := time.Now()
		request := meanwhile(func() answer { return r.send("echo.slow?wait=2h", `1`) })
		start := meanwhile(func() answer { return r.post(jobs+"?wait=2h", `"nap"`) })
		close(r.draining)
		request().fails(504, "timeout", `"id":"1"`)
		start().has(201, `"status":"waiting"`)
		r.get("/healthz").fails(503, "unavailable")
		r.send("echo.echo", `1`).is(200, `1`)
		if took := time.Since(began); took != 0 {
			r.Errorf("it took %s", took)
		}
	})
}

func TestAClosedEngineIs503AndNamesWhatItAccepted(t *testing.T) {
	play(t, func(r *rig) {
		request := meanwhile(func() answer { return r.send("echo.slow", `1`) })
		r.must(r.engine.Close())
		request().fails(503, "unavailable", `"id":"1"`)
		r.send("echo.echo", `1`).fails(503, "unavailable").header("Retry-After", "1").lacks(`"id"`)
		r.get("/healthz").fails(503, "unavailable")
	})
}

func TestTheSendersTraceReachesTheCalls(t *testing.T) {
	play(t, func(r *rig) {
		var span trace.SpanContext
		r.bank = func(ctx context.Context, _ any) (any, error) {
			span = trace.SpanContextFromContext(ctx)
			return nil, nil
		}
		const id = "0af7651916cd43dd8448eb211c80319c"
		r.post(jobs+"?wait=1s", `"charge"`, "traceparent: 00-"+id+"-b7ad6b7169203331-01", "tracestate: shop=1").has(201, "completed")
		if span.TraceID().String() != id || span.TraceState().String() != "shop=1" {
			r.Errorf("the call is in the trace %s, with the state %q", span.TraceID(), span.TraceState())
		}
		r.post(jobs+"?wait=1s", `"charge"`, "traceparent: nonsense").has(201, "completed")
	})
}

func TestARepeatedStartOutlivesItsInstance(t *testing.T) {
	play(t, func(r *rig) {
		const key = "Idempotency-Key: k"
		r.post(jobs, `{}`, key).has(201, `"id":"1"`, `"status":"completed"`)
		pass(time.Hour)
		r.must(r.engine.Purge(t.Context(), time.Now()))
		r.get("/v1/instances/1").fails(404, "notFound")
		for _, query := range []string{"", "?wait=1s"} {
			r.post(jobs+query, `{}`, key).is(201, `{"id":"1","process":"job","status":"purged"}`).header("Location", "")
		}
		r.get("/v1/instances").is(200, `{"instances":[]}`)
		r.restart()
		r.post(jobs, `{}`, key).has(201, `"status":"purged"`)
		pass(7 * 24 * time.Hour)
		r.post(jobs, `{}`, key).has(201, `"status":"completed"`)
	})
}

func TestATimeoutSendsNobodyToAClosedRoute(t *testing.T) {
	play(t, func(r *rig) {
		const key = "Idempotency-Key: k"
		r.send("echo.slow", `1`, asSender, key).fails(504, "timeout", "the same Idempotency-Key").lacks("/v1/").header("Location", "")
		r.send("echo.slow", `2`, asSender).fails(504, "timeout", "no Idempotency-Key").lacks("/v1/").header("Location", "")
		r.send("echo.slow", `1`, asOperator, key).fails(504, "timeout", "GET /v1/messages/1/reply")
		r.send("echo.slow?wait=2h", `1`, asSender, key).is(200, `1`)
	}, withTokens)
}
