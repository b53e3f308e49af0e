package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/segno/segno/server/api"
)

// route is a method and a path, who may use it, and the query parameters that it takes.
type route struct {
	method, path string
	access       access
	parameters   []string
	handle       func(*exchange) error
}

func (s *server) routes() []route {
	const get, post = http.MethodGet, http.MethodPost
	selection := []string{"process", "status", "key", "fault", "parent", "limit", "after"}
	search := []string{"process", "name", "instance", dataParameter, "from", "to", "format"}
	routes := []route{
		{get, "/", operators, nil, s.index},
		{get, "/healthz", anybody, nil, s.health},
		{get, "/metrics", operators, nil, s.metrics()},
		{get, "/openapi.json", operators, nil, s.openAPI()},

		{get, "/v1/processes", operators, nil, s.listProcesses},
		{get, "/v1/processes/{process}", operators, nil, s.showProcess},
		{post, "/v1/processes/{process}/operations/{operation}", senders, []string{"instance", "wait"}, s.send},
		{post, "/v1/processes/{process}/instances", operators, []string{"wait"}, s.start},

		{post, soapPath, senders, []string{"instance", "wait"}, s.soap},
		{get, soapPath, senders, []string{"wsdl", "instance"}, s.wsdl},

		{get, "/v1/instances", operators, selection, s.listInstances},
		{get, "/v1/instances/{id}", operators, []string{"wait"}, s.showInstance},
		{get, "/v1/instances/{id}/history", operators, []string{"limit", "after"}, s.history},

		{get, "/v1/messages", operators, []string{"process", "fate", "limit", "after"}, s.listMessages},
		{get, "/v1/messages/{id}", operators, nil, s.showMessage},
		{get, "/v1/messages/{id}/reply", operators, []string{"wait"}, s.fetchReply},
		{post, "/v1/messages/{id}/resend", operators, nil, s.resend},
		{post, "/v1/messages/{id}", senders, nil, s.publish},

		{get, "/v1/me", workers, nil, s.me},
		{get, "/v1/tasks", workers, []string{"process", "name", "instance", "status", "assignee", "limit", "after"}, s.listTasks},
		{get, "/v1/tasks/{id}", workers, nil, s.showTask},
		{post, "/v1/tasks/{id}/claim", workers, nil, s.claimTask},
		{post, "/v1/tasks/{id}/release", workers, nil, s.releaseTask},
		{post, "/v1/tasks/{id}/complete", workers, nil, s.completeTask},

		{get, "/v1/milestones", operators, slices.Concat(search, []string{"limit", "after"}), s.listMilestones},
		{get, "/v1/milestones/counts", operators, search, s.countMilestones},
		{get, "/v1/milestones/durations", operators, []string{"from", "to", "process", "instance", dataParameter, "since", "until", "format"}, s.measureMilestones},
	}
	for _, c := range commands {
		routes = append(routes,
			route{post, "/v1/instances/{id}/" + string(c), operators, []string{"wait"}, s.command(c)},
			route{post, "/v1/instances/" + string(c), operators, slices.Concat(selection, []string{"dryRun"}), s.commandAll(c)},
		)
	}
	return routes
}

// name is the route in logs and metrics.
func (r route) name() string {
	if r.path == "" {
		return "other"
	}
	return r.method + " " + r.path
}

// strict is false where probes and browsers add parameters of their own.
func (r route) strict() bool {
	return strings.HasPrefix(r.path, "/v1/") || strings.HasPrefix(r.path, monitorAPI)
}

var noRoute = route{access: operators, handle: func(x *exchange) error {
	return failf(http.StatusNotFound, api.NotFound, "there is no route %.200q; /openapi.json lists them", x.request.URL.Path)
}}

// webhookAt returns the route of the webhook at a path, or noRoute.
func (s *server) webhookAt(path string) route {
	var webhook http.Handler
	if s.config.Webhook != nil {
		webhook = s.config.Webhook(path)
	}
	if webhook == nil {
		return noRoute
	}
	return route{http.MethodPost, path, signers, nil, func(x *exchange) error {
		webhook.ServeHTTP(x, x.request)
		return nil
	}}
}

// byMethod chooses among the routes of one path.
func byMethod(routes []route, method string) route {
	var allowed []string
	for _, r := range routes {
		methods := []string{r.method}
		if r.method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
		if slices.Contains(methods, method) {
			return r
		}
		allowed = append(allowed, methods...)
	}
	return route{access: routes[0].access, handle: func(x *exchange) error {
		x.Header().Set("Allow", strings.Join(allowed, ", "))
		return failf(http.StatusMethodNotAllowed, api.MethodNotAllowed, "this route takes %s, not %.20s", strings.Join(allowed, " or "), method)
	}}
}
