package server

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

// milestonesPerRead is small, as the data of each may be as large as a message.
const milestonesPerRead = 100

// search reads what the routes of milestones share. since and until name the parameters that bound the time.
func (q query) search(since, until string) (filter segno.MilestoneFilter, asCSV bool, err error) {
	filter = segno.MilestoneFilter{Process: q["process"], Name: q["name"], Instance: q["instance"], After: q["after"], Data: map[string]string{}}
	for name, value := range q {
		if first, path, _ := strings.Cut(name, "."); first == dataParameter {
			filter.Data[path] = value
		}
	}
	if filter.From, err = q.time(since); err != nil {
		return filter, false, err
	}
	if filter.To, err = q.time(until); err != nil {
		return filter, false, err
	}
	format, err := choice(q, "format", []string{"json", "csv"})
	return filter, format == "csv", err
}

// eachMilestone visits those that match, until visit returns false.
func (s *server) eachMilestone(ctx context.Context, filter segno.MilestoneFilter, visit func(segno.Milestone) bool) error {
	for filter.Limit = milestonesPerRead; ; {
		found, err := s.engine.Milestones(ctx, filter)
		for _, m := range found {
			if filter.After = m.ID; !visit(m) {
				return nil
			}
		}
		if err != nil || len(found) < filter.Limit {
			return err
		}
	}
}

// listMilestones ends a page early once its data are together as large as one message may be.
func (s *server) listMilestones(x *exchange) error {
	filter, asCSV, err := x.query.search("from", "to")
	if err != nil {
		return err
	}
	limit, _, err := x.query.page(1)
	if err != nil {
		return err
	}
	if asCSV {
		return s.exportMilestones(x, filter)
	}
	page, room := api.Milestones{Milestones: []api.Milestone{}}, s.config.Limits.MessageBytes
	err = s.eachMilestone(x.request.Context(), filter, func(m segno.Milestone) bool {
		if n := len(page.Milestones); n == limit || room <= 0 {
			page.Next = page.Milestones[n-1].ID
			return false
		}
		data := expr.JSON(m.Data.Raw())
		room -= len(data)
		page.Milestones = append(page.Milestones, api.Milestone{ID: m.ID, Time: m.Time.UTC(), Process: m.Process, Name: m.Name, Instance: m.Instance, Data: data})
		return true
	})
	if err != nil {
		return err
	}
	return x.json(http.StatusOK, page)
}

func (s *server) countMilestones(x *exchange) error {
	filter, asCSV, err := x.query.search("from", "to")
	if err != nil {
		return err
	}
	counts, err := s.engine.MilestoneCounts(x.request.Context(), filter)
	if err != nil {
		return err
	}
	all, rows := api.MilestoneCounts{Counts: []api.MilestoneCount{}}, [][]expr.Value{{"process", "name", "count"}}
	for _, c := range counts {
		all.Counts, rows = append(all.Counts, api.MilestoneCount(c)), append(rows, []expr.Value{c.Process, c.Name, c.Count})
	}
	if asCSV {
		return x.sheet(rows...)
	}
	return x.json(http.StatusOK, all)
}

func (s *server) measureMilestones(x *exchange) error {
	filter, asCSV, err := x.query.search("since", "until")
	if err != nil {
		return err
	}
	from, to := x.query["from"], x.query["to"]
	if from == "" || to == "" {
		return badRequest("from and to must be the names of two milestones")
	}
	d, err := s.engine.MilestoneDurations(x.request.Context(), from, to, filter)
	if err != nil {
		return err
	}
	if asCSV {
		row := []expr.Value{from, to, d.Count, d.Pending}
		for _, length := range []time.Duration{d.Min, d.Median, d.Mean, d.P95, d.Max} {
			row = append(row, secondsIf(d.Count > 0, length))
		}
		return x.sheet([]expr.Value{"from", "to", "count", "pending", "min_seconds", "median_seconds", "mean_seconds", "p95_seconds", "max_seconds"}, row)
	}
	measured := api.Durations{From: from, To: to, Count: d.Count, Pending: d.Pending, Sampled: d.Sampled}
	if d.Count > 0 {
		measured.Seconds = &api.Spread{Min: d.Min.Seconds(), Median: d.Median.Seconds(), Mean: d.Mean.Seconds(), P95: d.P95.Seconds(), Max: d.Max.Seconds()}
	}
	return x.json(http.StatusOK, measured)
}
