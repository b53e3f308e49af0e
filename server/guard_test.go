package server

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"
)

const (
	operatorToken, senderToken = "operator:secret", "sender-secret"
	asOperator, asSender       = "Authorization: Bearer " + operatorToken, "Authorization: Bearer " + senderToken
)

func basic(user, password string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

func withTokens(r *rig)  { r.config.Token, r.config.SendToken = operatorToken, senderToken }
func offLoopback(r *rig) { r.config.Loopback = false }

func TestOnLoopbackNoWebPageGetsIn(t *testing.T) {
	r := newRig(t)
	for _, foreign := range []string{
		"Host: evil.example:7346", "Host: localhost.evil.example", "Host: 127.0.0.1.evil.example:7346", "Host: 0.0.0.0:7346", "Host: [::]:7346",
		"Host: evil.example:7346|Origin: http://evil.example:7346|Sec-Fetch-Site: same-origin",
		"Origin: https://evil.example", "Origin: http://evil.example:7346", "Origin: null", "Origin: ", "Origin: %",
		"Origin: http://127.0.0.1:3000", "Origin: http://localhost", "Origin: http://[::1]:3000",
		"Origin: http://evil.example@127.0.0.1:7346", "Origin: ftp://127.0.0.1:7346",
		"Origin: http://127.0.0.1:7346|Origin: https://evil.example",
		"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site",
		"Sec-Fetch-Site: cross-site|Sec-Fetch-Mode: navigate|Sec-Fetch-Dest: iframe",
	} {
		headers := strings.Split(foreign, "|")
		r.post(jobs, "1", headers...).fails(403, "forbidden")
		for _, path := range []string{"/v1/instances", "/healthz", "/nothing", "//v1"} {
			r.get(path, headers...).fails(403, "forbidden")
		}
	}
	link := []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate", "Sec-Fetch-Dest: document"}
	r.post(jobs, "1", link...).fails(403, "forbidden")
	r.get("/v1/instances", link...).is(200, `{"instances":[]}`)
	for _, own := range []string{
		"Host: localhost:7346", "Host: LOCALHOST", "Host: [::1]:7346", "Host: [::1]", "Host: 127.0.0.2:8000", "Host: ",
		"Origin: http://127.0.0.1:7346|Sec-Fetch-Site: same-origin", "Host: [::1]:7346|Origin: http://[::1]:7346",
		"Origin: http://localhost:7346", "Sec-Fetch-Site: none",
	} {
		r.post(jobs, "1", strings.Split(own, "|")...).has(201)
	}
}

func TestThePublicURLsOriginIsNotForeign(t *testing.T) {
	r := newRig(t, func(r *rig) { r.config.PublicURL = "https://Flows.example/segno" })
	r.post(jobs, "1", "Origin: https://flows.example", "Sec-Fetch-Site: same-origin").has(201)
	for _, foreign := range []string{"Origin: http://flows.example", "Origin: https://flows.example:8443", "Origin: https://flows.example.evil.example", "Origin: ://"} {
		r.post(jobs, "1", foreign).fails(403, "forbidden")
	}
}

func TestEveryRouteButHealthNeedsTheToken(t *testing.T) {
	for _, r := range []*rig{newRig(t, withTokens), newRig(t, withTokens, offLoopback)} {
		for _, route := range append(r.server.routes(), route{method: "GET", path: "/nothing"}) {
			ask := func(headers ...string) answer {
				return r.do(route.method, regexp.MustCompile(`{\w+}`).ReplaceAllString(route.path, "x"), nil, headers...)
			}
			if route.path == "/healthz" {
				ask().has(200)
				ask("Authorization: Bearer wrong").has(200)
				continue
			}
			for _, wrong := range []string{
				"Accept: */*", "Authorization: Bearer ", asOperator + "x", asOperator[:len(asOperator)-1], "Authorization: " + operatorToken,
				basic(senderToken, ""), "Authorization: Basic %",
			} {
				ask(wrong).fails(401, "unauthorized").header("WWW-Authenticate", `Bearer realm="segno"; Basic realm="segno", charset="UTF-8"`)
			}
			publishes := route.name() == "POST /v1/messages/{id}"
			needsPerson := strings.HasSuffix(route.path, "/claim") || strings.HasSuffix(route.path, "/complete")
			for _, right := range []string{asOperator, basic("anybody", operatorToken), "Authorization: bearer  " + operatorToken} {
				if a := ask(right); a.Code == 401 || a.Code >= 500 || (a.Code == 403) != needsPerson {
					t.Errorf("%s: got %d %s", a.asked, a.Code, a.Body)
				}
			}
			if strings.Contains(route.path, "/operations/") || strings.HasPrefix(route.path, "/soap/") {
				ask(asSender).has(404)
			} else if publishes {
				ask(asSender).has(202)
			} else {
				ask(asSender).fails(403, "forbidden")
			}
		}
		r.send("echo.echo", "1", asSender).is(200, "1")
		r.send("echo.echo", "1", basic("", senderToken)).is(200, "1")
		r.get("/"+senderToken+"?token="+senderToken, asOperator).fails(404, "notFound")
		if log := r.log.String(); strings.Contains(log, "secret") || !strings.Contains(log, "status=401") {
			t.Errorf("the log has a token, or no refusal:\n%s", log)
		}
	}
}

func TestWithNoTokenOnlyLoopbackIsOpen(t *testing.T) {
	r := newRig(t, offLoopback)
	r.get("/v1/instances").fails(401, "unauthorized")
	r.get("/v1/instances", basic("", "")).fails(401, "unauthorized")

	r = newRig(t, func(r *rig) { r.config.SendToken = senderToken })
	r.get("/v1/instances").has(200)
	r.get("/v1/instances", asSender).fails(403, "forbidden")
}

func TestOffLoopbackARememberedPasswordServesNoOtherSite(t *testing.T) {
	r := newRig(t, withTokens, offLoopback)
	const host = "Host: segno.example"
	password := basic("", operatorToken)
	for _, foreign := range []string{"Origin: https://evil.example", "Origin: null", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site"} {
		r.post(jobs, "1", host, password, foreign).fails(403, "forbidden")
		r.post(jobs, "1", host, asOperator, foreign).has(201)
	}
	r.post(jobs, "1", host, password).has(201)
	r.post(jobs, "1", host, password, "Origin: https://segno.example").has(201)
}
