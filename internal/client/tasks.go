package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

// TaskSelection selects tasks. An empty Status selects those that are open or claimed, and any other empty field all.
type TaskSelection struct{ Process, Name, Instance, Status, Assignee string }

// Tasks lists the tasks of the token's person, or for an operator everybody's.
func (c *Client) Tasks(ctx context.Context, s TaskSelection, span Span) (List[api.Task], error) {
	query := url.Values{"process": {s.Process}, "name": {s.Name}, "instance": {s.Instance}, "status": {s.Status}, "assignee": {s.Assignee}}
	return list[api.Task](ctx, c, "tasks", query, span, "tasks")
}

// Task looks a task up.
func (c *Client) Task(ctx context.Context, id string) (Answer[api.Task], error) {
	return ask[api.Task](ctx, c, request{method: http.MethodGet, path: []string{"tasks", id}})
}

// WorkOn claims, releases or completes a task. Only a completion reads the data.
func (c *Client) WorkOn(ctx context.Context, id, verb string, data segno.Value) (Answer[api.Task], error) {
	r := request{method: http.MethodPost, path: []string{"tasks", id, verb}}
	r.carry(data)
	return ask[api.Task](ctx, c, r)
}
