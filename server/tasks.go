package server

import (
	"cmp"
	"net/http"
	"regexp"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

// Besides the statuses, a list takes pending, for those that are open or claimed, and all.
const pendingTasks, allTasks segno.TaskStatus = "pending", "all"

var taskStatuses = []segno.TaskStatus{segno.TaskOpen, segno.TaskClaimed, segno.TaskCompleted, segno.TaskExpired, segno.TaskWithdrawn}

var taskID = regexp.MustCompile(`^\d+-\d+$`)

// tasksPerRead is small, as the data of each may be as large as a message.
const tasksPerRead = 50

func (s *server) me(x *exchange) error {
	if x.person == nil {
		return x.json(http.StatusOK, api.Me{Role: api.RoleOperator})
	}
	return x.json(http.StatusOK, api.Me{Role: api.RolePerson, Name: x.person.Name, Groups: x.person.Groups})
}

func (x *exchange) taskFilter() (segno.TaskFilter, error) {
	q := x.query
	filter := segno.TaskFilter{
		For: x.person, Process: q["process"], Name: q["name"], Instance: q["instance"], Assignee: q["assignee"], After: q["after"], Limit: tasksPerRead,
	}
	status, err := choice(q, "status", append([]segno.TaskStatus{pendingTasks, allTasks}, taskStatuses...))
	if filter.Pending = cmp.Or(status, pendingTasks) == pendingTasks; !filter.Pending && status != allTasks {
		filter.Status = status
	}
	if err == nil && filter.After != "" && !taskID.MatchString(filter.After) {
		err = q.invalid("after", "the next of the page before")
	}
	return filter, err
}

// listTasks ends a page early once its data are together as large as one message may be.
func (s *server) listTasks(x *exchange) error {
	filter, err := x.taskFilter()
	if err != nil {
		return err
	}
	limit, err := x.query.limit()
	if err != nil {
		return err
	}
	page, room := api.Tasks{Tasks: []api.Task{}}, s.config.Limits.MessageBytes
	for {
		found, err := s.engine.Tasks(x.request.Context(), filter)
		if err != nil {
			return err
		}
		for _, t := range found {
			if len(page.Tasks) == limit || room <= 0 {
				page.Next = filter.After
				return x.json(http.StatusOK, page)
			}
			task := taskOf(t)
			page.Tasks, filter.After, room = append(page.Tasks, task), t.ID, room-len(task.Data)-len(task.Result)
		}
		if len(found) < filter.Limit {
			return x.json(http.StatusOK, page)
		}
	}
}

func (s *server) showTask(x *exchange) error {
	t, err := s.engine.Task(x.request.Context(), x.request.PathValue("id"), x.person)
	if err != nil {
		return err
	}
	process, err := s.engine.Version(x.request.Context(), t.Version)
	if err != nil {
		return err
	}
	task := taskOf(t)
	if schema := process.Activities[t.Activity].Kind.(*dsl.Task).Schema; schema != nil && schema.Document != nil {
		task.Schema = schema.Document
	}
	return x.json(http.StatusOK, task)
}

func (s *server) claimTask(x *exchange) error {
	if err := x.needPerson("claim"); err != nil {
		return err
	}
	return x.answerTask(s.engine.Claim(x.request.Context(), x.request.PathValue("id"), *x.person))
}

func (s *server) releaseTask(x *exchange) error {
	return x.answerTask(s.engine.Release(x.request.Context(), x.request.PathValue("id"), x.person))
}

func (s *server) completeTask(x *exchange) error {
	if err := x.needPerson("complete"); err != nil {
		return err
	}
	data, err := x.value()
	if err != nil {
		return err
	}
	return x.answerTask(s.engine.Complete(x.request.Context(), x.request.PathValue("id"), *x.person, data))
}

// needPerson refuses an operator, since who did a task is known only by their token.
func (x *exchange) needPerson(verb string) error {
	message := "to " + verb + " a task takes the token of a person, from people in the bindings"
	switch token, _ := credentials(x.request); {
	case x.person != nil:
		return nil
	case token == "":
		return x.challenge(message)
	}
	return forbidden("%s", message)
}

func (x *exchange) answerTask(t segno.Task, err error) error {
	if err != nil {
		return err
	}
	return x.json(http.StatusOK, taskOf(t))
}

func taskOf(t segno.Task) api.Task {
	return api.Task{
		ID: t.ID, Name: t.Name, Status: string(t.Status), Process: t.Process, Instance: t.Instance,
		Candidates: append([]string{}, t.Candidates...), Exclude: append([]string{}, t.Excluded...), Assignee: t.Assignee,
		Data: expr.JSON(t.Input.Raw()), Result: optional(t.Result.Raw()), Created: t.Created.UTC(), Due: writable(t.Due), Closed: t.Closed.UTC(),
	}
}
