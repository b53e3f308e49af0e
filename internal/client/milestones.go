package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/segno/segno/server/api"
)

const dataPrefix = "data."

// Search selects milestones. A field that is empty selects all.
type Search struct {
	Process, Name, Instance string
	// Data has the value that each dotted path must have.
	Data         map[string]string
	Since, Until string
	// From and To are the names between which Durations measures.
	From, To string
}

func (s Search) query() url.Values {
	query := url.Values{"process": {s.Process}, "name": {s.Name}, "instance": {s.Instance}, "from": {s.Since}, "to": {s.Until}}
	if s.From != "" {
		query["since"], query["until"], query["from"], query["to"] = query["from"], query["to"], []string{s.From}, []string{s.To}
	}
	for path, value := range s.Data {
		query.Set(dataPrefix+path, value)
	}
	return query
}

// Milestones lists milestones.
func (c *Client) Milestones(ctx context.Context, s Search, span Span) (List[api.Milestone], error) {
	return list[api.Milestone](ctx, c, "milestones", s.query(), span, "milestones")
}

// Counts counts milestones by process and name.
func (c *Client) Counts(ctx context.Context, s Search) (Answer[api.MilestoneCounts], error) {
	return ask[api.MilestoneCounts](ctx, c, request{method: http.MethodGet, path: []string{"milestones", "counts"}, query: s.query()})
}

// Durations measures the time from one milestone to another.
func (c *Client) Durations(ctx context.Context, s Search) (Answer[api.Durations], error) {
	return ask[api.Durations](ctx, c, request{method: http.MethodGet, path: []string{"milestones", "durations"}, query: s.query()})
}

// MilestonesCSV returns as CSV the milestones themselves, or with a view their "counts" or "durations".
func (c *Client) MilestonesCSV(ctx context.Context, s Search, span Span, view ...string) ([]byte, error) {
	r := request{method: http.MethodGet, path: append([]string{"milestones"}, view...), query: s.query()}
	r.query.Set("format", "csv")
	if r.query.Set("after", span.After); span.Limit > 0 {
		r.query.Set("limit", strconv.Itoa(span.Limit))
	}
	a, err := c.do(ctx, r)
	if err == nil && !strings.HasPrefix(a.header.Get("Content-Type"), "text/csv") {
		return nil, c.foreign("its answer is not CSV")
	}
	return a.body, err
}
