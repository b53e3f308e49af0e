package dsl

import "github.com/segno/segno/dsl/source"

// Source is where messages come from.
type Source struct {
	Pos source.Pos
	// Settings are those of its kind: a *FileSource, a *ScheduleSource and so on.
	Settings any
	// To is PROCESS.OP, or a PROCESS to start. A source that publishes has the operation in Publish instead.
	To, Publish string
	// ToPos is where either is written.
	ToPos source.Pos
}

var sourceKinds = []connector{fileSource, natsSource, webhookSource, scheduleSource}

func readSources(f *source.File, list *source.Node) []*Source {
	if list == nil || list.Kind == source.Null {
		return nil
	}
	if list.Kind != source.List {
		f.Errorf(list.Pos, "sources must be a list, not %s", list.Kind)
	}
	var sources []*Source
	for _, n := range list.Items {
		if n.Kind != source.Map {
			f.Errorf(n.Pos, "a source must be a map, such as {file: PATTERN, to: PROCESS.OP}, not %s", n.Kind)
			continue
		}
		kind := chooseConnector(f, n, "source", sourceKinds, object{"to": nil, "publish": nil})
		if kind == nil {
			continue
		}
		s := &Source{Pos: n.Pos, Settings: kind.read(f, n, nil)}
		switch to, publish := n.Get("to"), n.Get("publish"); {
		case to != nil && publish != nil:
			f.Errorf(n.Pos, "a source has either to or publish, not both")
		case publish != nil && (publish.Kind != source.Text || publish.Text == ""):
			f.Errorf(publish.Pos, "publish must be the name of an operation")
		case publish != nil:
			s.Publish, s.ToPos = publish.Text, publish.Pos
		case to == nil || to.Kind != source.Text:
			f.Errorf(n.Pos, "a source needs to: PROCESS.OP, or the PROCESS that it starts").Suggestion = "to reach every process that subscribes, write publish: OP"
		default:
			s.To, s.ToPos = to.Text, to.Pos
		}
		sources = append(sources, s)
	}
	return sources
}
