package sources_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/sources"
	"github.com/segno/segno/store/memory"
)

// deployment has a process with no start activity, one with one, and one with two.
type deployment struct {
	*testing.T
	processes []*segno.Process
	engine    *segno.Engine
}

func newDeployment(t *testing.T) *deployment {
	d := &deployment{T: t}
	for _, yaml := range []string{
		"process: echo\ndo: [wait: 0s]\noutput: ${input}",
		"process: order\noperations: {place: {schema: {required: [id]}}}\ndo: [{receive: place, createInstance: true, into: m}]\noutput: ${m}",
		"process: either\ndo:\n- pick: [{onMessage: a, do: [wait: 0s]}, {onMessage: b, do: [wait: 0s]}]\n  createInstance: true",
	} {
		p, err := segno.Parse("p.yaml", []byte("segno: 1\n"+yaml))
		d.must(err)
		d.processes = append(d.processes, p)
	}
	var err error
	d.engine, err = segno.New(segno.Config{Processes: d.processes, Store: memory.New(), Logger: slog.New(slog.DiscardHandler)})
	d.must(err)
	t.Cleanup(func() { d.must(d.engine.Close()) })
	return d
}

func (d *deployment) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *deployment) build(lines ...string) (*sources.Plan, error) {
	file, err := dsl.ParseBindings("b.yaml", []byte("sources:\n- "+strings.Join(lines, "\n- ")), source.Limits{})
	d.must(err)
	return sources.Build(file.Sources, d.processes, func(name string) (string, bool) {
		value, ok := map[string]string{"KEY": "key\n", "EMPTY": ""}[name]
		return value, ok
	})
}

func (d *deployment) plan(lines ...string) *sources.Plan {
	d.Helper()
	plan, err := d.build(lines...)
	d.must(err)
	return plan
}

func (d *deployment) wantOutputs(process string, want ...string) {
	d.Helper()
	synctest.Wait()
	list, err := d.engine.List(d.Context(), segno.Filter{Process: process})
	d.must(err)
	var got []string
	for _, summary := range list {
		in, err := d.engine.Instance(d.Context(), summary.ID)
		d.must(err)
		got = append(got, in.Output.String())
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		d.Errorf("got %v, want %v", got, want)
	}
}

func TestMistakesInAPlan(t *testing.T) {
	d := newDeployment(t)
	for second, want := range map[string]string{
		`{to: ordr.place, schedule: "@daily"}`:                   `3:8: there is no process "ordr" | did you mean "order"?`,
		`{to: weekly, schedule: "@daily"}`:                       `3:8: there is no process "weekly" | the processes are: echo, either, order`,
		`{to: order.plce, schedule: "@daily"}`:                   `3:8: the process order does not receive "plce" | did you mean "place"?`,
		`{to: echo.start, schedule: "@daily"}`:                   `3:8: the process echo does not receive "start" | write to: echo,`,
		`{to: either, schedule: "@daily"}`:                       `3:8: the process either is started by more than one operation | write either.a or either.b`,
		`{to: order, schedule: " @daily", zone: UTC}`:            `3:3: this source would take the same messages as the one at b.yaml:2:3`,
		`{to: echo, webhook: /h, verify: {stripe: s}}`:           `4:3: this source would take the same messages as the one at b.yaml:3:3`,
		`{to: echo, webhook: /i, verify: {github: "${env.NO}"}}`: `3:3: the environment variable NO is not set`,

		`{to: echo, webhook: /i, verify: {github: "${env.EMPTY}"}}`: `3:3: the secret is empty`,
	} {
		_, err := d.build(`{to: order.place, schedule: "@daily"}`, second, `{to: echo, webhook: /h, verify: {github: s}}`)
		if es, _ := errors.AsType[source.Errors](err); len(es) != 1 || !strings.HasPrefix(es[0].Pos.String()+": "+es[0].Message+" | "+es[0].Suggestion, "b.yaml:"+want) {
			t.Errorf("%s: got %v, want %s", second, err, want)
		}
	}
}

func TestAScheduleOutlivesReloadsAndRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const weekly, day = `{schedule: "0 6 * * MON", zone: Europe/Berlin, to: echo}`, 24 * time.Hour
		const first, third = `{"missed":0,"time":"2000-01-03T06:00:00+01:00"}`, `{"missed":1,"time":"2000-01-17T06:00:00+01:00"}`
		d := newDeployment(t)
		var log strings.Builder
		runner := sources.Start(d.engine, d.plan(weekly), slog.New(slog.NewTextHandler(&log, nil)))
		time.Sleep(3 * day)
		runner.Replace(d.plan(`{schedule: "0 6 * * MON", zone: Europe/Berlin, to: order}`, weekly))
		d.wantOutputs("echo", first)
		if text := log.String(); strings.Count(text, "running a source") != 2 || strings.Contains(text, "stopped") {
			t.Errorf("an unchanged source was disturbed:\n%s", text)
		}
		runner.Close()
		time.Sleep(15 * day)
		d.wantOutputs("echo", first)
		defer sources.Start(d.engine, d.plan(weekly), slog.New(slog.DiscardHandler)).Close()
		d.wantOutputs("echo", first, third)
	})
}

func TestAWebhookDeliversOnceAndRecordsWhatIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDeployment(t)
		runner := sources.Start(d.engine, d.plan(`{webhook: /h, verify: {github: "${env.KEY}"}, to: order}`), slog.New(slog.DiscardHandler))
		defer runner.Close()
		post := func(want int, path, key, body string) {
			t.Helper()
			mac := hmac.New(sha256.New, []byte(key))
			mac.Write([]byte(body))
			r, w := httptest.NewRequest("POST", path, strings.NewReader(body)), httptest.NewRecorder()
			r.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
			r.Header.Set("X-GitHub-Delivery", "1")
			if runner.ServeHTTP(w, r); w.Code != want {
				t.Errorf("%s %s: got %d %s, want %d", path, body, w.Code, w.Body, want)
			}
		}
		for range 2 {
			post(202, "/h", "key", `{"id":1}`)
		}
		post(400, "/h", "key", `{"di":2}`)
		post(400, "/h", "key", `{"id`)
		post(404, "/h/", "key", `{"id":3}`)
		runner.Replace(d.plan(`{webhook: /h, verify: {github: new}, to: order.place}`, `{webhook: /start, verify: {github: new}, to: echo}`))
		post(400, "/start", "new", `{"id`)
		post(401, "/h", "key", `{"id":4}`)
		post(202, "/h", "new", `{"id":1}`)
		d.wantOutputs("order", `{"id":1}`)
		messages, err := d.engine.Messages(t.Context(), segno.MessageFilter{})
		d.must(err)
		if len(messages) != 4 || slices.ContainsFunc(messages[1:], func(m segno.Message) bool { return m.Fate != segno.Refused || m.Reason == nil }) {
			t.Errorf("got %+v", messages)
		}
		d.must(d.engine.Close())
		post(503, "/h", "new", `{"id":5}`)
	})
}
