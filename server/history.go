package server

import (
	"math"
	"net/http"
	"strconv"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/server/api"
	"github.com/segno/segno/trace"
)

func (s *server) history(x *exchange) error {
	limit, after, err := x.query.page(0)
	if err != nil {
		return err
	}
	from := int(min(after, math.MaxInt-1)) + 1
	entries, next, err := s.engine.HistoryPage(x.request.Context(), x.request.PathValue("id"), from, limit)
	if err != nil {
		return err
	}
	page := api.History{Entries: make([]api.Entry, len(entries))}
	for i, entry := range entries {
		page.Entries[i] = entryOf(entry)
	}
	if next != 0 {
		page.Next = strconv.Itoa(next - 1)
	}
	return x.json(http.StatusOK, page)
}

func entryOf(e segno.Entry) api.Entry {
	line, shown := trace.Line(e)
	entry := api.Entry{
		Number: e.Number, Time: e.Time.UTC(), Kind: e.Kind.String(), Place: placeOf(e.Activity),
		Text: e.Text, Value: optional(e.Value.Raw()), Dropped: e.Dropped, Trace: line, Minor: !shown,
	}
	if e.Kind == interp.EntryCalled {
		entry.At, entry.Text = e.Text, ""
	}
	if e.Dropped > 0 {
		entry.Kind = api.KindDropped
	}
	if e.Fault != nil {
		entry.Fault, entry.FaultMessage, entry.FaultData = e.Fault.Name, e.Fault.Message, optional(e.Fault.Data)
	}
	return entry
}
