package server

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/segno/segno"
)

// strictBank takes its time over each amount, and refuses 999 and those that are not positive.
func strictBank(r *rig) {
	r.bank = func(_ context.Context, amount any) (any, error) {
		time.Sleep(time.Second / 2)
		switch text := fmt.Sprint(amount); {
		case text == "0" || text == "999":
			return nil, &segno.Fault{Name: "nothing"}
		case text[0] == '-':
			return nil, &segno.Fault{Name: "negative"}
		}
		return amount, nil
	}
}

func TestRepairsTakeValues(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("mend")
		r.start("mend", "-1").has(201, `"status":"suspended"`)
		r.start("mend", "-2")
		for _, body := range []string{`{"amount": 4}`, `{"variables": 4}`, `{"with": 4}`, `4`, `{"variables": {"amount": 4}, "more": 1}`, `{"variables": {"amont": 4}}`} {
			r.post("/v1/instances/1/retry", body).fails(400, "invalidMessage")
		}
		r.post("/v1/instances/1/retry?wait=1s", `{"variables": {"amount": 0.10}}`).has(200, `"output":0.2`, `"children":[{"id":"3","process":"double"`)
		r.get("/v1/instances/1/history").has(200, `command retry {\"variables\":{\"amount\":0.10}}`)
		r.get("/v1/instances/3").has(200, `"parent":"1"`)
		r.get("/v1/instances?parent=1").has(200, `"id":"3"`).lacks(`"id":"2"`)
		r.post("/v1/instances/2/skip?wait=1s", `{"with": 21}`).has(200, `"output":42`)
	}, strictBank)
}

func TestCommandsByFilter(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("mend")
		for _, amount := range []string{"-1", "0", "-3", "-4"} {
			r.start("mend", amount)
		}
		for _, query := range []string{"", "?process=", "?limit=5", "?dryRun=true", "?process=mend&dryRun", "?name=mend"} {
			r.post("/v1/instances/terminate"+query, "").fails(400, "badRequest")
		}
		r.post("/v1/instances/fail?fault=negative&dryRun=true", "").is(200, `{"done":["1","3","4"],"refused":[]}`)
		r.post("/v1/instances/fail?fault=negative&dryRun=true&limit=2", "").is(200, `{"done":["1","3"],"refused":[],"next":"3"}`)
		r.post("/v1/instances/resume?fault=nothing", "").has(200, `"done":[],"refused":[{"instance":"2","error":"notAllowed"`)
		r.post("/v1/instances/retry?fault=negative", `{"variables": {"amount": 5}}`).is(200, `{"done":["1","3","4"],"refused":[]}`)
		for _, id := range []string{"1", "3", "4"} {
			r.get("/v1/instances/"+id+"?wait=1s").has(200, `"output":10`)
		}
		r.post("/v1/instances/terminate?process=mend", "").is(200, `{"done":["2"],"refused":[]}`)
	}, strictBank)
}

func TestAMicroflowIsAnsweredWhenItEnds(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("quick", "alert")
		const starts = "/v1/processes/quick/instances"
		r.post(starts, "7").has(201, `"status":"completed"`, `"output":7`, `"microflow":true`).header("Location", "")
		r.post(starts, "0").has(201, `"status":"faulted"`, `"fault":"nothing"`)
		r.post(starts+"?wait=1ms", "7").fails(504, "timeout")
		r.send("alert.reading", "101").has(202, `"fate":"consumed"`)
		r.send("alert.reading", "999").has(422, `"fault":"nothing"`)
		r.get("/v1/instances").is(200, `{"instances":[]}`)
	}, strictBank)
}

func TestALateMicroflowPromisesNoReplyAndCanBeEnded(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("stuck", "alert")
		for i, command := range [][2]string{{"terminate", "terminated"}, {"cancel", "cancelled"}} {
			id := fmt.Sprint(i + 1)
			r.send("stuck.ask?wait=2s", "", "Idempotency-Key: k").fails(504, "timeout", "the microflow "+id+" has not ended").lacks(`"id"`).header("Location", "")
			r.post("/v1/instances/"+id+"/suspend", "").fails(409, "notAllowed")
			r.post("/v1/instances/"+id+"/"+command[0]+"?wait=1m", "").has(200, `"status":"`+command[1]+`"`)
		}
		r.send("alert.reading?wait=1ms", "101").fails(504, "timeout", "the microflow 3 has not ended").lacks(`"id"`)
		pass(time.Second) // for the bank, which heeds no context
	}, strictBank)
}

func TestPublishing(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("alert", "meter")
		first := r.post("/v1/messages/reading", "5", "Idempotency-Key: k").has(202, `"process":"alert"`, `"fate":"ignored"`, `"instance":"1","fate":"consumed"`).lacks("dead")
		r.post("/v1/messages/reading", "5", "Idempotency-Key: k").has(first.Code, `"instance":"1","fate":"consumed"`)
		r.get("/v1/instances").lacks(`"id":"2"`)
		r.post("/v1/messages/reading", "999").has(202, `"fate":"consumed","fault":"nothing"`)
		r.post("/v1/messages/reading", "-1").has(202, `"dead":"`)
		r.get("/v1/messages?fate=dead").has(200, `"process":"","operation":"reading","body":-1`)
	}, strictBank)
}
