package server

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/server/api"
)

var commands = []interp.Command{
	interp.Suspend, interp.Resume, interp.Cancel, interp.Terminate, interp.Retry, interp.Skip, interp.Fail,
}

func (s *server) command(command interp.Command) func(*exchange) error {
	return func(x *exchange) error {
		wait, err := x.query.wait(0)
		if err != nil {
			return err
		}
		repairs, err := x.repairs(command)
		if err != nil {
			return err
		}
		id := x.request.PathValue("id")
		if err := s.engine.Command(x.request.Context(), id, command, repairs...); err != nil {
			return err
		}
		return s.answerInstance(x, http.StatusOK, id, wait)
	}
}

// repairs reads the body of a retry or a skip. It refuses what it would have to ignore, as the work would go on without it.
// A body of XML is a skip's result.
func (x *exchange) repairs(command interp.Command) ([]segno.Repair, error) {
	key := map[interp.Command]string{interp.Retry: "variables", interp.Skip: "with"}[command]
	if key == "" {
		return nil, nil
	}
	body, err := x.value()
	value, isJSON := body.(segno.Value)
	switch {
	case err != nil || body == nil || isJSON && value.Raw() == nil:
		return nil, err
	case !isJSON && command == interp.Skip:
		return []segno.Repair{segno.WithResult(body)}, nil
	}
	fields, isMap := value.Raw().(map[string]any)
	given, has := fields[key]
	variables, areVariables := given.(map[string]any)
	switch {
	case isMap && len(fields) == 0:
		return nil, nil
	case has && len(fields) == 1 && command == interp.Skip:
		return []segno.Repair{segno.WithResult(given)}, nil
	case areVariables && len(fields) == 1:
		return []segno.Repair{segno.WithVariables(variables)}, nil
	}
	return nil, failf(http.StatusBadRequest, api.InvalidMessage, `the body of a retry is {"variables": {NAME: VALUE}}, and that of a skip {"with": VALUE}`)
}

// commandAll gives a command to all that a filter selects, or to as many as the query's limit.
func (s *server) commandAll(command interp.Command) func(*exchange) error {
	return func(x *exchange) error {
		filter, err := x.query.instanceFilter()
		if err != nil {
			return err
		}
		if (filter == segno.Filter{After: filter.After, Limit: filter.Limit}) {
			return badRequest("to %s many instances, select them by process, status, key, fault or parent", command)
		}
		if x.query["limit"] == "" {
			filter.Limit = 0
		}
		dryRun, err := strconv.ParseBool(cmp.Or(x.query["dryRun"], "false"))
		if value, given := x.query["dryRun"]; err != nil || given && value == "" {
			return x.query.invalid("dryRun", "true or false")
		}
		repairs, err := x.repairs(command)
		if err != nil {
			return err
		}
		var report segno.Report
		if dryRun {
			report, err = s.rehearse(x, filter, command)
		} else {
			report, err = s.engine.CommandAll(x.request.Context(), filter, command, repairs...)
		}
		if err != nil {
			return err
		}
		return x.json(http.StatusOK, reportOf(report))
	}
}

// rehearse finds those that CommandAll would give a command.
func (s *server) rehearse(x *exchange, filter segno.Filter, command interp.Command) (report segno.Report, _ error) {
	if !slices.Contains([]interp.Command{interp.Suspend, interp.Cancel, interp.Terminate}, command) {
		filter.Status = cmp.Or(filter.Status, segno.Suspended)
	}
	limit := filter.Limit
	for filter.Limit = api.MaxLimit; ; {
		found, err := s.engine.List(x.request.Context(), filter)
		for _, in := range found {
			if limit > 0 && len(report.Done) == limit {
				report.Next = filter.After
				return report, nil
			}
			if filter.After = in.ID; filter.Status != "" || !in.Status.Ended() {
				report.Done = append(report.Done, in.ID)
			}
		}
		if err != nil || len(found) < filter.Limit {
			return report, err
		}
	}
}

func reportOf(r segno.Report) api.Report {
	report := api.Report{Done: append([]string{}, r.Done...), Refused: make([]api.Refusal, len(r.Refused)), Next: r.Next}
	for i, refusal := range r.Refused {
		why := api.Error{Name: api.NotAllowed, Message: refusal.Reason.Error()}
		if fault, ok := errors.AsType[*expr.Fault](refusal.Reason); ok {
			why = api.Error{Name: api.InvalidMessage, Message: fault.Message}
		}
		report.Refused[i] = api.Refusal{Instance: refusal.Instance, Error: why}
	}
	return report
}
