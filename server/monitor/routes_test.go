package monitor_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// ask takes headers as "Name: value", and expects a status and some texts in the headers or the body.
func (s *site) ask(route, body string, headers []string, status int, texts ...string) (http.Header, []byte) {
	s.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	s.must(err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	s.must(err)
	whole := fmt.Sprint(response.Header, string(answer))
	for _, text := range append(texts, "") {
		if response.StatusCode != status || !strings.Contains(whole, text) {
			s.Errorf("%s: got %d %.900s, want %d with %s", route, response.StatusCode, whole, status, text)
		}
	}
	return response.Header, answer
}

func as(token string) []string { return []string{"Authorization: Bearer " + token} }

func TestFilesNeedNoToken(t *testing.T) {
	s := newSite(t, operatorToken)
	page, _ := s.ask("GET /", "", []string{"Accept: text/html,*/*"}, 200, "<!doctype html>", "default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for")
	if policy := page.Get("Content-Security-Policy"); strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %s", policy)
	}
	file, _ := s.ask("GET /monitor/pages/task.js", "", nil, 200, "text/javascript")
	s.ask("GET /monitor/pages/task.js", "", []string{"If-None-Match: " + file.Get("ETag")}, 304)
	s.ask("GET /", "", nil, 200, "<!doctype html>")
	s.ask("GET /", "", []string{"Accept: application/json"}, 401)
	s.ask("GET /", "", append(as(operatorToken), "Accept: application/json"), 200, `"links":`)
	for _, path := range []string{"/monitor", "/monitor/", "/monitor/pages", "/monitor/none.js", "/monitor/index.html"} {
		s.ask("GET "+path, "", as(operatorToken), 404, "notFound")
	}
}

func TestItsRoutesAreForOperators(t *testing.T) {
	s, open := newSite(t, operatorToken), newSite(t, "")
	for _, route := range []string{"GET versions/v/diagram", "GET versions/v/census", "GET instances", "GET instances/1", "GET reachers", "GET messages", "POST comparison"} {
		route = strings.Replace(route, " ", " /monitor/api/", 1)
		s.ask(route, "", nil, 401, "Basic")
		s.ask(route, "", as(annToken), 403)
		s.ask(route, "", as(senderToken), 403)
		s.ask(route, "", as("mistyped"), 401)
		open.ask(route, "", as(annToken), 403)
		open.ask(route, "", as(senderToken), 403)
		open.ask(route, "", []string{"Origin: https://example.com"}, 403)
	}
	if header, _ := s.ask("GET /v1/tasks", "", []string{"X-Requested-With: monitor"}, 401); len(header.Values("WWW-Authenticate")) != 1 {
		t.Errorf("the monitor is challenged with %q", header.Values("WWW-Authenticate"))
	}
	s.ask("GET /monitor/api/session", "", nil, 200, `{"role":""}`)
	newSite(t, "").ask("GET /monitor/api/session", "", as("mistyped"), 200, `{"role":""}`)
}

func TestBadQuestions(t *testing.T) {
	s := newSite(t, "")
	s.ask("GET /monitor/api/instances?state=waiting", "", nil, 400, "no parameter")
	s.ask("GET /monitor/api/instances/1?after=x", "", nil, 400, "after")
	s.ask("GET /monitor/api/versions/v/census", "", nil, 404)
	s.ask("POST /monitor/api/comparison", "[", nil, 400)
	s.ask("POST /monitor/api/comparison", `{"left": {"name": "a.json", "file": "e30="}}`, nil, 400, "a.json: it is not a saved history")
	s.ask("POST /monitor/api/comparison", `{"left": {"id": "7"}}`, nil, 404)
}

func TestPagesOfInstances(t *testing.T) {
	s := newSite(t, "")
	for id := 1; id <= 7; id++ {
		s.send("place", `{"id": %d, "amount": %d}`, 100+id, id%2)
	}
	for query, want := range map[string]string{
		"instances?":                             "76 54 32 1",
		"instances?status=waiting":               "75 31",
		"instances?key=103":                      "3",
		"instances?key=4":                        "4",
		"reachers?name=placed":                   "76 54 32 1",
		"reachers?name=placed&status=suspended":  "64 2",
		"reachers?name=placed&data.id=105.0":     "5",
		"reachers?name=placed&status=terminated": "",
	} {
		var pages []string
		for after := ""; pages == nil || after != ""; {
			var page struct {
				Instances []struct{ ID string }
				Next      string
			}
			_, body := s.ask("GET /monitor/api/"+query+"&limit=2&after="+after, "", nil, 200)
			s.must(json.Unmarshal(body, &page))
			pages, after = append(pages, ""), page.Next
			for _, in := range page.Instances {
				pages[len(pages)-1] += in.ID
			}
		}
		if got := strings.Join(pages, " "); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
