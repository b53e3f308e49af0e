package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/correlation"
	"github.com/segno/segno/server/api"
)

func (s *server) listProcesses(x *exchange) error {
	all, err := s.processes(x.request.Context())
	if err != nil {
		return err
	}
	list := api.Processes{Processes: []api.Process{}}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if err := s.addOldOperations(x.request.Context(), all[name]); err != nil {
			return err
		}
		list.Processes = append(list.Processes, *all[name])
	}
	return x.json(http.StatusOK, list)
}

func (s *server) showProcess(x *exchange) error {
	all, err := s.processes(x.request.Context())
	if err != nil {
		return err
	}
	name := x.request.PathValue("process")
	if all[name] == nil {
		others := cmp.Or(strings.Join(slices.Sorted(maps.Keys(all)), ", "), "none")
		return failf(http.StatusNotFound, api.NotFound, "the process %.200q was not found; the engine has %s", name, others)
	}
	if err := s.addOldOperations(x.request.Context(), all[name]); err != nil {
		return err
	}
	return x.json(http.StatusOK, all[name])
}

// processes returns, by name, those that are served or have instances.
func (s *server) processes(ctx context.Context) (map[string]*api.Process, error) {
	all := map[string]*api.Process{}
	for _, p := range s.engine.Processes() {
		all[p.Name] = &api.Process{
			Name: p.Name, Description: p.Description, Version: p.Version, StartsByMessage: p.StartsByMessage,
			Versions: []api.Version{{Version: p.Version, Current: true, Counts: noCounts()}}, Operations: []api.Operation{}, Counts: noCounts(),
		}
		if own := s.engine.OwnVersion(p.Name); own != p.Version {
			all[p.Name].OwnVersion = own
		}
		addOperations(all[p.Name], p)
	}
	counts, err := s.engine.Counts(ctx)
	slices.SortFunc(counts, func(a, b segno.Count) int { return cmp.Compare(a.Version, b.Version) })
	for _, count := range counts {
		if count.Instances == 0 {
			continue
		}
		p := all[count.Process]
		if p == nil {
			p = &api.Process{Name: count.Process, Removed: true, Operations: []api.Operation{}, Counts: noCounts()}
			all[p.Name] = p
		}
		i := slices.IndexFunc(p.Versions, func(v api.Version) bool { return v.Version == count.Version })
		if i < 0 {
			i, p.Versions = len(p.Versions), append(p.Versions, api.Version{Version: count.Version, Counts: noCounts()})
		}
		p.Versions[i].Counts[count.Status] += count.Instances
		p.Counts[count.Status] += count.Instances
	}
	return all, err
}

func noCounts() map[string]int {
	counts := map[string]int{}
	for _, status := range statuses {
		counts[string(status)] = 0
	}
	return counts
}

// addOldOperations adds those that only the live instances of old versions still take.
func (s *server) addOldOperations(ctx context.Context, p *api.Process) error {
	for _, v := range p.Versions {
		live := slices.ContainsFunc(statuses, func(status segno.Status) bool { return !status.Ended() && v.Counts[string(status)] > 0 })
		if v.Current || !live {
			continue
		}
		// A version that no longer compiles takes no messages, and must not hide the others.
		if old, err := s.engine.Version(ctx, v.Version); err == nil {
			addOperations(p, old)
		} else if errors.Is(err, segno.ErrStore) {
			return err
		}
	}
	return nil
}

func addOperations(p *api.Process, version *segno.Process) {
	for name, op := range version.Operations {
		i, known := slices.BinarySearchFunc(p.Operations, name, func(o api.Operation, name string) int { return cmp.Compare(o.Name, name) })
		if !known {
			starts := version.Version == p.Version && correlation.Starts(op)
			p.Operations = slices.Insert(p.Operations, i, api.Operation{Name: name, Request: op.Request, Starts: starts})
		}
	}
}
