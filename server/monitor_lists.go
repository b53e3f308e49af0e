package server

import (
	"cmp"
	"net/http"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

func (s *server) newestInstances(x *exchange) error {
	filter, err := x.query.instanceFilter()
	if err != nil {
		return err
	}
	limit := filter.Limit
	filter.Limit++
	found, err := s.engine.Newest(x.request.Context(), filter)
	if err != nil {
		return err
	}
	if len(found) > limit {
		return s.answerRows(x, rowsOf(found[:limit]), found[limit-1].ID)
	}
	// What is typed as a key may be an id.
	if len(found) == 0 && filter.Key != "" && filter.After == "" {
		if in, err := s.engine.Instance(x.request.Context(), filter.Key); err == nil {
			found = append(found, in.Summary)
		}
	}
	return s.answerRows(x, rowsOf(found), "")
}

// row is an instance in the monitor's list.
type row struct {
	api.Summary
	Keys []string `json:"keys,omitempty"`
	// Milestone and Reached are the id and the time of the milestone by which it was found.
	Milestone string    `json:"milestone,omitempty"`
	Reached   time.Time `json:"reached,omitzero"`
}

func rowsOf(found []segno.Summary) []row {
	rows := make([]row, len(found))
	for i, in := range found {
		rows[i].Summary = summaryOf(in)
	}
	return rows
}

const keysInRow = 3

func (s *server) answerRows(x *exchange, rows []row, next string) error {
	for i := range rows {
		keys, err := s.engine.Keys(x.request.Context(), rows[i].ID)
		if err != nil {
			return err
		}
		for _, key := range keys[:min(len(keys), keysInRow)] {
			rows[i].Keys = append(rows[i].Keys, key.Key)
		}
	}
	return x.json(http.StatusOK, map[string]any{"instances": rows, "next": next})
}

// reachersSifted is how many milestones one request looks through for instances in a status.
const reachersSifted = 500

func (s *server) newestReachers(x *exchange) error {
	filter, _, err := x.query.search("", "")
	if err != nil {
		return err
	}
	wanted, err := x.query.instanceFilter()
	if err != nil {
		return err
	}
	if filter.Limit = wanted.Limit + 1; wanted.Status != "" {
		filter.Limit = max(filter.Limit, reachersSifted)
	}
	found, err := s.engine.NewestReachers(x.request.Context(), filter)
	if err != nil {
		return err
	}
	rows := []row{}
	for i, r := range found {
		if len(rows) == wanted.Limit || i == filter.Limit-1 {
			return s.answerRows(x, rows, found[i-1].Milestone.ID)
		}
		if r.Status == cmp.Or(wanted.Status, r.Status) {
			r.Status = cmp.Or(r.Status, api.StatusPurged)
			rows = append(rows, row{Summary: summaryOf(r.Summary), Milestone: r.Milestone.ID, Reached: r.Milestone.Time.UTC()})
		}
	}
	return s.answerRows(x, rows, "")
}

func (s *server) newestMessages(x *exchange) error {
	filter, err := x.query.messageFilter()
	if err != nil {
		return err
	}
	limit := filter.Limit
	filter.Limit++
	found, err := s.engine.NewestMessages(x.request.Context(), filter)
	if err != nil {
		return err
	}
	page := api.Messages{Messages: []api.Message{}}
	if len(found) > limit {
		found, page.Next = found[:limit], found[limit-1].ID
	}
	for _, m := range found {
		page.Messages = append(page.Messages, messageOf(m))
	}
	return x.json(http.StatusOK, page)
}
