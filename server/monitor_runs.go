package server

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/segno/segno/internal/runs"
	"github.com/segno/segno/server/api"
)

// run is one side of a comparison: the id of an instance, or else the name and the bytes of a saved history.
type run struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	File []byte `json:"file"`
}

func (s *server) compare(x *exchange) error {
	body, err := x.body()
	if err != nil {
		return err
	}
	var asked struct {
		Left  run  `json:"left"`
		Right run  `json:"right"`
		All   bool `json:"all"`
	}
	if json.Unmarshal(body, &asked) != nil {
		return badRequest("the body must name a left and a right run")
	}
	left, err := s.entriesOf(x.request.Context(), asked.Left)
	if err != nil {
		return err
	}
	right, err := s.entriesOf(x.request.Context(), asked.Right)
	if err != nil {
		return err
	}
	return x.json(http.StatusOK, runs.Compare(left, right, asked.All))
}

func (s *server) entriesOf(ctx context.Context, r run) ([]api.Entry, error) {
	if r.ID == "" {
		entries, err := runs.Read(r.File)
		if err != nil {
			return nil, badRequest("%.200s: %v", r.Name, err)
		}
		return entries, nil
	}
	history, err := s.engine.History(ctx, r.ID)
	entries := make([]api.Entry, len(history))
	for i, e := range history {
		entries[i] = entryOf(e)
	}
	return entries, err
}
