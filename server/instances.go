package server

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

var statuses = []segno.Status{
	segno.Running, segno.Waiting, segno.Suspended, segno.Completed, segno.Faulted, segno.Exited, segno.Cancelled, segno.Terminated,
}

func (q query) instanceFilter() (filter segno.Filter, err error) {
	filter = segno.Filter{Process: q["process"], Key: q["key"], Fault: q["fault"], Parent: q["parent"], After: q["after"]}
	if filter.Limit, _, err = q.page(1); err == nil {
		filter.Status, err = choice(q, "status", statuses)
	}
	return filter, err
}

func (s *server) listInstances(x *exchange) error {
	filter, err := x.query.instanceFilter()
	if err != nil {
		return err
	}
	// One more than fits tells whether there is a next page.
	limit := filter.Limit
	filter.Limit++
	found, err := s.engine.List(x.request.Context(), filter)
	if err != nil {
		return err
	}
	page := api.Instances{Instances: []api.Summary{}}
	if len(found) > limit {
		found, page.Next = found[:limit], found[limit-1].ID
	}
	for _, in := range found {
		page.Instances = append(page.Instances, summaryOf(in))
	}
	return x.json(http.StatusOK, page)
}

func (s *server) showInstance(x *exchange) error {
	wait, err := x.query.wait(0)
	if err != nil {
		return err
	}
	return s.answerInstance(x, http.StatusOK, x.request.PathValue("id"), wait)
}

// answerInstance answers with an instance once it has ended or is suspended, or the wait has passed.
func (s *server) answerInstance(x *exchange, status int, id string, wait time.Duration) error {
	var in *segno.Instance
	if wait > 0 {
		ctx, stop := s.waiting(x, wait)
		defer stop()
		// Its error is how the instance ended, or the wait; any other comes again below.
		in, _ = s.engine.Wait(ctx, id)
	}
	described, err := s.describeInstance(x.request.Context(), id, in)
	if err != nil {
		return err
	}
	return x.json(status, described)
}

// describeInstance looks the instance up if it is nil.
func (s *server) describeInstance(ctx context.Context, id string, in *segno.Instance) (_ *api.Instance, err error) {
	if in == nil {
		if in, err = s.engine.Instance(ctx, id); err != nil {
			return nil, err
		}
	}
	keys, err := s.engine.Keys(ctx, id)
	if err != nil {
		return nil, err
	}
	described := instanceOf(in)
	for _, key := range keys {
		described.Keys = append(described.Keys, api.Key(key))
	}
	return described, nil
}

func instanceOf(in *segno.Instance) *api.Instance {
	described := &api.Instance{
		Summary: summaryOf(in.Summary), Output: expr.JSON(in.Output.Raw()),
		Variables: map[string]json.RawMessage{}, WaitingFor: []api.Wait{}, Keys: []api.Key{}, Children: []api.Summary{},
	}
	if fault := in.Fault; fault != nil {
		described.Fault, described.FaultMessage, described.FaultData = &fault.Name, fault.Message, optional(fault.Data)
	}
	for name, value := range in.Variables {
		described.Variables[name] = expr.JSON(value.Raw())
	}
	for _, wait := range in.WaitingFor {
		described.WaitingFor = append(described.WaitingFor, waitOf(wait))
	}
	for _, child := range in.Children {
		described.Children = append(described.Children, summaryOf(child))
	}
	return described
}

func summaryOf(in segno.Summary) api.Summary {
	return api.Summary{
		ID: in.ID, Process: in.Process, Version: in.Version, Status: string(in.Status),
		Started: in.Started.UTC(), Ended: in.Ended.UTC(), Reason: in.Reason, Parent: in.Parent, Owes: in.Owes,
	}
}

// lastYear is the last that RFC 3339 can write.
const lastYear = 9999

// writable is a time in UTC, or zero if JSON cannot have it.
func writable(t time.Time) time.Time {
	if t = t.UTC(); t.Year() < 0 || t.Year() > lastYear {
		return time.Time{}
	}
	return t
}

func waitOf(w segno.Wait) api.Wait {
	wait := api.Wait{
		Kind: api.WaitTime, Text: w.String(), Operation: w.Operation, ByAddress: w.ByAddress, Call: w.Call,
		Task: w.Task, Instance: w.Instance, Until: writable(w.Until), Place: placeOf(w.Activity),
	}
	switch {
	case w.Task != "":
		wait.Kind = api.WaitTask
	case w.Instance != "":
		wait.Kind = api.WaitInstance
	case w.Send:
		wait.Kind = api.WaitDelivery
	case w.Call != "":
		wait.Kind = api.WaitAnswer
	case w.Operation != "":
		wait.Kind = api.WaitMessage
	}
	for _, key := range w.Keys {
		wait.Keys = append(wait.Keys, string(key))
	}
	return wait
}

func placeOf(a *dsl.Activity) api.Place {
	if a == nil {
		return api.Place{}
	}
	return api.Place{Activity: a.Label, File: a.Pos.File, Line: a.Pos.Line, Column: a.Pos.Col}
}
