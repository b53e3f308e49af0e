package server

import (
	"math"
	"net/http"

	"github.com/segno/segno/graph"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/server/api"
)

// diagram answers with a version's picture, and with the tree of its activities, by their IDs.
func (s *server) diagram(x *exchange) error {
	process, err := s.engine.Version(x.request.Context(), x.request.PathValue("version"))
	if err != nil {
		return err
	}
	type activity struct {
		Label  string `json:"label"`
		Parent int    `json:"parent"`
	}
	activities := make([]activity, len(process.Activities))
	for i, a := range process.Activities {
		if activities[i] = (activity{a.Label, -1}); a.Parent != nil {
			activities[i].Parent = a.Parent.ID
		}
	}
	return x.json(http.StatusOK, map[string]any{"svg": string(graph.SVG(process)), "activities": activities})
}

func (s *server) census(x *exchange) error {
	c, err := s.engine.Census(x.request.Context(), x.request.PathValue("version"))
	if err != nil {
		return err
	}
	return x.json(http.StatusOK, map[string]any{"live": c.Live, "counted": c.Counted, "waiting": c.Waiting, "failed": c.Failed})
}

// progress answers with an instance, its place on the diagram, and a page of the history that the monitor does not have yet.
func (s *server) progress(x *exchange) error {
	ctx, id := x.request.Context(), x.request.PathValue("id")
	_, after, err := x.query.page(0)
	if err != nil {
		return err
	}
	in, err := s.describeInstance(ctx, id, nil)
	if err != nil {
		return err
	}
	standing, err := s.engine.Standing(ctx, id)
	if err != nil {
		return err
	}
	type placed struct {
		api.Entry
		// ID is the activity's.
		ID int `json:"id"`
	}
	answer := struct {
		Instance *api.Instance    `json:"instance"`
		Waiting  []int            `json:"waiting,omitempty"`
		Failed   []int            `json:"failed,omitempty"`
		Commands []interp.Command `json:"commands,omitempty"`
		Entries  []placed         `json:"entries,omitempty"`
		More     bool             `json:"more,omitempty"`
		// Problem is why there are no entries. An instance whose version cannot be read must still be shown, to be ended.
		Problem string `json:"problem,omitempty"`
	}{Instance: in, Waiting: standing.Waiting, Failed: standing.Failed, Commands: standing.Commands}
	entries, next, err := s.engine.HistoryPage(ctx, id, int(min(after, math.MaxInt-1))+1, api.MaxLimit)
	if answer.More = next != 0; err != nil {
		answer.Problem = "its history cannot be read"
	}
	for _, e := range entries {
		entry := placed{entryOf(e), -1}
		if e.Activity != nil {
			entry.ID = e.Activity.ID
		}
		answer.Entries = append(answer.Entries, entry)
	}
	return x.json(http.StatusOK, answer)
}
