package server

import (
	"bytes"
	"net/http"
	"strings"
	"time"

	"github.com/segno/segno/server/api"
	"github.com/segno/segno/server/monitor"
)

// monitorAPI starts the routes that only the monitor uses. They change with it, so are no part of the API.
const monitorAPI = "/monitor/api/"

func (s *server) monitorRoutes() []route {
	const get, post = http.MethodGet, http.MethodPost
	return []route{
		{get, monitorAPI + "session", anybody, nil, s.session},
		{get, monitorAPI + "versions/{version}/diagram", operators, nil, s.diagram},
		{get, monitorAPI + "versions/{version}/census", operators, nil, s.census},
		{get, monitorAPI + "instances", operators, []string{"process", "status", "key", "parent", "limit", "after"}, s.newestInstances},
		{get, monitorAPI + "reachers", operators, []string{"process", "status", "name", dataParameter, "limit", "after"}, s.newestReachers},
		{get, monitorAPI + "instances/{id}", operators, []string{"after"}, s.progress},
		{get, monitorAPI + "messages", operators, []string{"process", "fate", "limit", "after"}, s.newestMessages},
		{post, monitorAPI + "comparison", operators, nil, s.compare},
	}
}

// monitorFile returns the route of one of the monitor's files. Its page is at /, unless the client asks for JSON.
func monitorFile(r *http.Request) (route, bool) {
	pattern := "/monitor/{file}"
	name, wanted := strings.CutPrefix(r.URL.Path, "/monitor/")
	if wanted = wanted && name != monitor.Page; r.URL.Path == "/" {
		pattern, name, wanted = "/", monitor.Page, !strings.Contains(r.Header.Get("Accept"), "application/json")
	}
	if !wanted || r.Method != http.MethodGet && r.Method != http.MethodHead {
		return route{}, false
	}
	file, found := monitor.Open(name)
	return route{http.MethodGet, pattern, anybody, nil, func(x *exchange) error {
		for header, value := range map[string]string{
			"Content-Type": file.Type, "ETag": file.ETag, "Cache-Control": "no-cache", "Vary": "Accept",
			"Content-Security-Policy": monitor.Policy, "Referrer-Policy": "same-origin",
		} {
			x.Header().Set(header, value)
		}
		http.ServeContent(x, r, "", time.Time{}, bytes.NewReader(file.Content))
		return nil
	}}, found
}

// session says whom a token admits. It has no role if that is nobody, as a 401 would make a browser ask for a password.
func (s *server) session(x *exchange) error {
	var answer struct {
		api.Me
		Version string `json:"version,omitempty"`
	}
	switch token, _ := credentials(x.request); {
	case x.person != nil:
		answer.Me = api.Me{Role: api.RolePerson, Name: x.person.Name, Groups: x.person.Groups}
	case s.grant(token, true) == operators:
		answer.Role, answer.Version = api.RoleOperator, s.config.Version
	}
	return x.json(http.StatusOK, answer)
}
