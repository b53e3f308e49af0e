package server

import (
	"bytes"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

func TestAnInstanceSaysWhatItWaitsFor(t *testing.T) {
	play(t, func(r *rig) {
		r.bank = func(ctx context.Context, _ any) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		r.send("order.place", `{"id":4711}`)
		r.get("/v1/instances/1").has(200, `"status":"waiting"`, `"order":{"id":4711}`, `"keys":[{"key":"byOrder=4711","held":true}]`,
			`"waitingFor":[{"kind":"message","text":"the message pay with the key byOrder=4711","operation":"pay","keys":["byOrder=4711"],`+
				`"activity":"receive pay","file":"testdata/order.yaml","line":14,"column":`)
		r.post(jobs, `"nap"`).has(201, `{"kind":"time","text":"the time 2000-01-01T01:00:00Z","until":"2000-01-01T01:00:00Z"`)
		r.post(jobs, `"charge"`).has(201, `{"kind":"answer","text":"the answer of bank.charge","call":"bank.charge"`)
		r.get("/v1/instances/2?wait=2h").has(200, `"status":"completed"`)
		for _, id := range []string{"9", "01", "a%2Fb", "%00", "%ff"} {
			r.get("/v1/instances/"+id+"?wait=1h").fails(404, "notFound")
			r.get("/v1/instances/"+id+"/history").fails(404, "notFound")
			r.post("/v1/instances/"+id+"/cancel", "").fails(404, "notFound")
		}
	})
}

func TestATimeThatJSONCannotWriteIsLeftToTheText(t *testing.T) {
	if wait := waitOf(segno.Wait{Until: time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)}); !wait.Until.IsZero() || !strings.Contains(wait.Text, "10000-") {
		t.Errorf("got %+v", wait)
	}
}

func TestCommands(t *testing.T) {
	play(t, func(r *rig) {
		r.post(jobs, `"nap"`)
		r.post("/v1/instances/1/resume", "").fails(409, "notAllowed")
		r.post("/v1/instances/1/suspend", "").has(200, `"status":"suspended"`, `"reason":"`)
		r.post("/v1/instances/1/resume", "").has(200, `"status":"waiting"`).lacks("reason")
		r.post("/v1/instances/1/cancel", "").has(200, `"status":"cancelled"`)
		r.post("/v1/instances/1/terminate", "").fails(409, "notAllowed", "cancelled")
		r.post("/v1/instances/1/explode", "").fails(404, "notFound")

		r.bank = func(ctx context.Context, _ any) (any, error) {
			if segno.CallOf(ctx).Operation == "refund" {
				return nil, &segno.Fault{Name: "closed"}
			}
			return nil, nil
		}
		for i, c := range [][2]string{{"retry", "suspended"}, {"skip", "faulted"}, {"fail", "faulted"}, {"terminate", "terminated"}} {
			r.post(jobs+"?wait=1h", `"undo"`).has(201, `"status":"suspended"`, `"fault":"closed"`, `"reason":"`)
			r.post(fmt.Sprintf("/v1/instances/%d/%s?wait=1h", i+2, c[0]), "").has(200, `"status":"`+c[1]+`"`)
			r.get(fmt.Sprintf("/v1/instances/%d/history", i+2)).has(200, `"trace":"command `+c[0]+`"`, `"fault":"closed"`)
		}
	})
}

// pages follows next from a path that has a query, and returns the ids on each page.
func pages(r *rig, path string) string {
	var all [][]string
	for after := ""; ; {
		a, ids := r.get(path+"&after="+after), []string{}
		for _, in := range decoded[api.Instances](a).Instances {
			ids = append(ids, in.ID)
		}
		for _, m := range decoded[api.Messages](a).Messages {
			ids = append(ids, m.ID)
		}
		if all, after = append(all, ids), decoded[api.Instances](a).Next; after == "" {
			a.lacks(`"next"`)
			return fmt.Sprint(all)
		}
	}
}

func TestListsAreFilteredAndPaged(t *testing.T) {
	play(t, func(r *rig) {
		r.get("/v1/instances?process=&status=&key=&limit=&after=").is(200, `{"instances":[]}`)
		r.get("/v1/messages?fate=").is(200, `{"messages":[]}`)
		for _, id := range []string{`1`, `2`, `"a&b\u0000"`} {
			r.send("order.place", `{"id":`+id+`}`)
		}
		r.send("order.pay", `{"id":2}`)
		r.send("order.pay", `{"id":5}`)
		r.send("echo.echo", ``)
		for path, want := range map[string]string{
			"/v1/instances?limit=2":                  "[[1 2] [3 4]]",
			"/v1/instances?limit=3":                  "[[1 2 3] [4]]",
			"/v1/instances?status=completed&limit=1": "[[2] [4]]",
			"/v1/instances?process=echo":             "[[4]]",
			"/v1/instances?process=nothing":          "[[]]",
			"/v1/instances?key=2":                    "[[2]]",
			"/v1/instances?key=byOrder=a%26b%00":     "[[3]]",
			"/v1/messages?limit=3":                   "[[1 2 3] [4 5 6]]",
			"/v1/messages?fate=held":                 "[[5]]",
			"/v1/messages?process=echo":              "[[6]]",
		} {
			if got := pages(r, path); got != want {
				r.Errorf("%s gives %s, want %s", path, got, want)
			}
		}
	})
}

func TestAPageHasADefaultAndAGreatestSize(t *testing.T) {
	r := newRig(t)
	for range api.MaxLimit + 1 {
		_, err := r.engine.Send(t.Context(), "echo", "echo", nil)
		r.must(err)
	}
	for query, want := range map[string]int{"": api.DefaultLimit, "?limit=5000": api.MaxLimit} {
		instances, messages := decoded[api.Instances](r.get("/v1/instances"+query)), decoded[api.Messages](r.get("/v1/messages"+query))
		if last := fmt.Sprint(want); len(instances.Instances) != want || len(messages.Messages) != want || instances.Next != last || messages.Next != last {
			t.Errorf("%q gives %d instances and %d messages, want %d and a next", query, len(instances.Instances), len(messages.Messages), want)
		}
	}
}

func TestAPageOfLargeMessagesEndsEarly(t *testing.T) {
	r := newRig(t, func(r *rig) { r.config.Limits.MessageBytes = 100 })
	for range 4 {
		r.send("echo.echo", `"`+strings.Repeat("a", 60)+`"`)
	}
	if got := pages(r, "/v1/messages?"); got != "[[1 2] [3 4]]" {
		t.Errorf("got %s", got)
	}
}

func TestBadParametersAreRefusedBeforeAnythingIsDone(t *testing.T) {
	r := newRig(t)
	for _, query := range []string{"limit=0", "limit=-1", "limit=x", "limit=1.5", "limit=1&limit=2", "after=x", "after=-1", "after=01", "stauts=held", "limit=%"} {
		for _, path := range []string{"/v1/instances?", "/v1/messages?", "/v1/instances/1/history?"} {
			r.get(path+query).fails(400, "badRequest")
		}
	}
	r.get("/v1/instances?status=done").fails(400, "badRequest", "running, waiting")
	r.get("/v1/messages?fate=lost").fails(400, "badRequest", "consumed, held")
	for _, query := range []string{"?wait=30", "?wait=-1s", "?wait=soon", "?wiat=1s"} {
		r.post(jobs+query, "1").fails(400, "badRequest")
		r.send("order.place"+query, `{"id":1}`).fails(400, "badRequest")
		r.post("/v1/instances/1/cancel"+query, "").fails(400, "badRequest")
	}
	r.get("/v1/instances").is(200, `{"instances":[]}`)
	r.get("/healthz?nocache=1").has(200)
}

func TestHistoryIsPagedAcrossWhatWasDropped(t *testing.T) {
	for _, limits := range []segno.Limits{{}, {HistoryHead: 2, HistoryTail: 3}} {
		play(t, func(r *rig) {
			r.send("order.place", `{"id":1}`)
			r.send("order.pay", `{"id":1}`)
			all := r.get("/v1/instances/1/history").has(200, `{"number":0,"time":"2000-01-01T00:00:00Z"`, `"text":"completed","value":{"id":1}`).lacks(`"next"`)
			if limits.HistoryHead == 0 {
				all.has(200, `"kind":"received","activity":"receive pay","file":"testdata/order.yaml","line":14`, `"trace":"receive pay ← {\"id\":1}"`)
			} else {
				all.has(200, `"kind":"dropped","dropped":`)
			}
			want := decoded[api.History](all).Entries
			for limit := 1; limit <= len(want); limit++ {
				var got []api.Entry
				for page := (api.History{}); got == nil || page.Next != ""; got = append(got, page.Entries...) {
					page = decoded[api.History](r.get(fmt.Sprintf("/v1/instances/1/history?limit=%d&after=%s", limit, page.Next)))
				}
				if !reflect.DeepEqual(got, want) {
					r.Errorf("pages of %d give %+v, want %+v", limit, got, want)
				}
			}
			r.get("/v1/instances/1/history?after=9223372036854775807").is(200, `{"entries":[]}`)
		}, func(r *rig) { r.config.Limits = limits })
	}
}

func TestADeadMessageIsShownAndSentAgain(t *testing.T) {
	play(t, func(r *rig) {
		r.send("order.pay", `{"id":1}`)
		r.post("/v1/messages/1/resend", "").fails(409, "notAllowed", "held")
		pass(61 * time.Minute)
		r.get("/v1/messages?fate=dead").has(200, `{"id":"1","process":"order","operation":"pay","body":{"id":1},"arrived":"2000-01-01T00:00:00Z",`+
			`"fate":"dead","since":"2000-01-01T01:00:00Z","instance":null,"fault":"noInstance","reason":"`)
		r.send("order.place", `{"id":1}`)
		r.post("/v1/messages/1/resend", "").is(202, `{"message":"1","instance":"1","fate":"consumed"}`)
		r.get("/v1/messages/1").has(200, `"fate":"consumed"`).lacks("reason")
		r.get("/v1/messages/9").fails(404, "notFound")
		r.post("/v1/messages/9/resend", "").fails(404, "notFound")
	})
}

func TestProcessesShowOldVersionsAndRemovedOnes(t *testing.T) {
	play(t, func(r *rig) {
		old := r.load("order")[0]
		r.send("order.place", `{"id":1}`)
		r.post(jobs, `"nap"`)
		r.get("/v1/processes").has(200, `"name":"echo"`, `"name":"order","description":"Waits to be paid."`, `"operations":[]`)

		renamed, err := segno.Parse("order.yaml", bytes.ReplaceAll(old.Source, []byte("place"), []byte("open")))
		r.must(err)
		r.must(r.engine.Reload(r.Context(), []*segno.Process{renamed}, nil))
		r.send("order.open", `{"id":2}`)
		r.send("order.open", `{"id":3}`)

		order := decoded[api.Process](r.get("/v1/processes/order"))
		var got []any
		for _, v := range order.Versions {
			got = append(got, v.Version, v.Current, v.Counts["waiting"])
		}
		if want := []any{renamed.Version, true, 2, old.Version, false, 1}; !slices.Equal(got, want) || order.Counts["waiting"] != 3 {
			r.Errorf("got %+v, want the versions %v", order, want)
		}
		if got := fmt.Sprint(order.Operations); got != "[{ask true false} {open false true} {pay false false} {place false false}]" {
			r.Errorf("the operations are %s", got)
		}
		r.get("/v1/processes").has(200, `{"processes":[{"name":"job","removed":true`).lacks("echo")
		r.get("/v1/processes/job").has(200, `"waiting":1`)
		r.get("/v1/processes/echo").fails(404, "notFound", "job, order")
	})
}
