package server

import (
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

const (
	ann = "Authorization: Bearer ann-secret"
	bob = "Authorization: Bearer bob-secret"
	cem = "Authorization: Bearer cem-secret"
)

func readPeople(text string, serverTokens ...string) (People, error) {
	file, err := dsl.ParseBindings("bindings.yaml", []byte(text), source.Limits{})
	if err != nil {
		return People{}, err
	}
	return NewPeople(file.People, func(name string) (string, bool) { return "ann-secret\n", name == "ANN" }, serverTokens...)
}

func withPeople(r *rig) {
	people, err := readPeople(`people: {ann: {token: "${env.ANN}", groups: [managers]}, bob: {token: bob-secret, groups: managers}, cem: {token: cem-secret}}`)
	r.must(err)
	r.config.People = func() People { return people }
}

func (r *rig) serve(names ...string) { r.must(r.engine.Reload(r.Context(), r.load(names...), nil)) }

func (r *rig) start(process, input string) answer {
	r.Helper()
	return r.post("/v1/processes/"+process+"/instances?wait=1s", input).has(201)
}

func TestPeopleWorkOnTheirOwnTasks(t *testing.T) {
	play(t, func(r *rig) {
		r.serve("expense")
		r.start("expense", `{"by": "eve"}`).has(201, `"kind":"task"`, `"task":"1-1"`)
		r.start("expense", `{"by": "ann"}`)
		r.get("/v1/me", ann).is(200, `{"role":"person","name":"ann","groups":["managers"]}`)
		r.get("/v1/me").is(200, `{"role":"operator"}`)
		r.get("/v1/tasks", ann).has(200, `"id":"1-1"`, `"data":{"by":"eve"}`).lacks("2-1")
		r.get("/v1/tasks", cem).is(200, `{"tasks":[]}`)
		r.get("/v1/tasks?limit=1").has(200, `"next":"1-1"`)
		r.get("/v1/tasks?after=1-1").has(200, `"id":"2-1"`).lacks(`"1-1"`)
		r.get("/v1/tasks?after=1").fails(400, "badRequest")
		r.get("/v1/tasks/1-1", ann).has(200, `"required":["ok"]`)
		for _, other := range [][2]string{{"2-1", ann}, {"1-1", cem}, {"9-9", ann}} {
			r.get("/v1/tasks/"+other[0], other[1]).fails(404, "notFound")
			for _, verb := range []string{"claim", "release", "complete"} {
				r.post("/v1/tasks/"+other[0]+"/"+verb, `{"ok": true}`, other[1]).fails(404, "notFound")
			}
		}

		r.post("/v1/tasks/1-1/claim", "", bob).has(200, `"status":"claimed"`, `"assignee":"bob"`)
		r.post("/v1/tasks/1-1/complete", `{"ok": true}`, ann).fails(409, "notAllowed")
		r.post("/v1/tasks/1-1/complete", `{"ok": true}`).fails(401, "unauthorized")
		r.post("/v1/tasks/1-1/claim", "").fails(401, "unauthorized")
		r.post("/v1/tasks/1-1/release", "").has(200, `"status":"open"`)
		r.post("/v1/tasks/1-1/complete", `{"ok": "yes"}`, ann).fails(400, "invalidMessage")
		r.post("/v1/tasks/1-1/complete", `{"ok": true, "by": "bob"}`, ann).has(200, `"status":"completed"`)
		r.post("/v1/tasks/1-1/complete", `{"ok": false}`, ann).fails(409, "notAllowed")
		r.get("/v1/instances/1?wait=1s").has(200, `"output":{"by":"ann","data":{"by":"bob","ok":true}}`)
		r.get("/v1/instances/1/history").has(200, "task approve (1-1) claimed by bob", "task approve (1-1) completed by ann")
		r.get("/v1/tasks", ann).is(200, `{"tasks":[]}`)
		r.get("/v1/tasks?status=all", ann).has(200, `"id":"1-1"`)
	}, withPeople)
}

func TestAPersonsTokenAdmitsToNothingElse(t *testing.T) {
	for _, token := range []string{"", "operator-secret"} {
		play(t, func(r *rig) {
			for _, route := range r.server.routes() {
				path := strings.NewReplacer("{", "", "}", "").Replace(route.path)
				if route.access == anybody {
					continue
				}
				r.do(route.method, path, strings.NewReader(""), "Authorization: Bearer ann-secre").fails(401, "unauthorized")
				if !strings.HasPrefix(path, "/v1/tasks") && path != "/v1/me" {
					r.do(route.method, path, strings.NewReader(""), ann).fails(403, "forbidden")
				}
			}
			if log := r.log.String() + r.get("/metrics", "Authorization: Bearer "+token).has(200).Body.String(); strings.Contains(log, "ann-secre") {
				r.Errorf("a token is in %s", log)
			}
		}, withPeople, func(r *rig) { r.config.Token = token })
	}
}

func TestTokensMustBeDistinct(t *testing.T) {
	for people, want := range map[string]string{
		`{ann: {token: "${env.ANN}"}, bob: {token: " ann-secret"}}`: "the token of bob is the same as that of ann",
		`{ann: {token: send-secret}}`:                               "the same as SEGNO_TOKEN or SEGNO_SEND_TOKEN",
		`{ann: {token: "${env.NONE}"}}`:                             "NONE",
		`{ann: {token: "a-secret\nb"}}`:                             "no header can carry",
		`{ann: {groups: [a]}}`:                                      "needs a token",
		`{ann: ann-secret}`:                                         "a person must be a map",
	} {
		if _, err := readPeople("people: "+people, "", "send-secret"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "-secret") {
			t.Errorf("%s: got %v, want %s", people, err, want)
		}
	}
	again := func(groups ...string) error {
		_, err := NewPeople([]*dsl.Person{{Name: "ann", Token: "t", Groups: []string{"a", "b"}}, {Name: "ann", Token: "t", Groups: groups}}, nil)
		return err
	}
	if same, other := again("b", "a"), again("a"); same != nil || other == nil {
		t.Errorf("a person who is listed twice: got %v if alike, and %v if not", same, other)
	}
}
