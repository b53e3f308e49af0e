package segno

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/store"
)

// catalog is what an engine can run: the current version of each process, and the old ones that may have
// live instances. It never changes; a reload makes a new one.
type catalog struct {
	current  map[string]*deployment
	versions map[string]*deployment
	families map[string]family
	// retired has the last version of each process that is no longer served, but that some version calls.
	retired map[string]*deployment
	// tables has the newest version of every decision table, and ownTables those that deployer was given.
	tables, ownTables map[string]*Decision
	closers           []io.Closer
	// own has the processes that deployer was given. Only among nodes can they differ from the current ones.
	own      map[string]*Process
	deployer *deployer
	// base, if set, is the catalog that this one adds versions to, and that has its closers.
	base *catalog

	// Among nodes, generation is the store's, served names the processes that can get new instances,
	// and deferred those whose own version waits to become the latest.
	generation int64
	served     []string
	deferred   map[string]bool
	// lacks has the hashes of the stored versions that it should have, but that cannot be loaded.
	lacks []string
}

// family is the versions of one process.
type family struct {
	// versions has the current one first, if there is one.
	versions []*deployment
	// singleKeyed is true if no message can have more than one key.
	singleKeyed bool
}

// deployment is a version of a process with its partners bound.
type deployment struct {
	*dsl.Process
	targets   map[operationOf]target
	endpoints endpoints
	// keyings has each operation's correlation.Keying.
	keyings map[string]string
	// callees has the processes that it calls.
	callees []string
}

func newCatalog() *catalog {
	return &catalog{
		current: map[string]*deployment{}, versions: map[string]*deployment{}, retired: map[string]*deployment{}, families: map[string]family{},
		own: map[string]*Process{}, tables: map[string]*Decision{}, ownTables: map[string]*Decision{},
	}
}

func (c *catalog) add(p *dsl.Process) *deployment {
	d := &deployment{Process: p, targets: map[operationOf]target{}, keyings: map[string]string{}, callees: calleesOf(p)}
	f := c.families[p.Name]
	f.singleKeyed = f.singleKeyed || f.versions == nil
	for name, op := range p.Operations {
		d.keyings[name] = correlation.Keying(p, op)
		other := c.receiver(p.Name, name)
		f.singleKeyed = f.singleKeyed && len(op.Sets) <= 1 && (other == nil || other.keyings[name] == d.keyings[name])
	}
	f.versions = append(slices.Clip(f.versions), d)
	c.versions[p.Version], c.families[p.Name] = d, f
	return d
}

func (c *catalog) unbind() {
	if c != nil {
		for _, closer := range cmp.Or(c.base, c).closers {
			closer.Close()
		}
	}
}

// giveWayTo unbinds a catalog, unless the next has the same bindings. Either may be nil.
func (c *catalog) giveWayTo(next *catalog) {
	if c != nil && (next == nil || cmp.Or(c.base, c) != cmp.Or(next.base, next)) {
		c.unbind()
	}
}

// receiver returns the version that decides about a message that no instance holds a key of, or nil if none has the operation.
func (c *catalog) receiver(process, operation string) *deployment {
	for _, d := range c.families[process].versions {
		if d.Operations[operation] != nil {
			return d
		}
	}
	return nil
}

// missing says why there is no receiver for an operation, or no current version of a process.
func (c *catalog) missing(process, operation string) error {
	if d := c.current[process]; d != nil {
		return fmt.Errorf("the operation %q was %w; the process %s has %s", operation, ErrNotFound, process, names(d.Operations))
	}
	return fmt.Errorf("the process %q was %w; the engine has %s", process, ErrNotFound, names(c.current))
}

// rekey gives a message its keys in every version, since each instance is found by the keys of its own.
// known, if not nil, has those in the receiver.
func (c *catalog) rekey(m *store.Message, body expr.Value, known []correlation.Key) {
	var keyings []string
	var all []correlation.Key
	for _, d := range c.families[m.Process].versions {
		keying, ok := d.keyings[m.Operation]
		if !ok || slices.Contains(keyings, keying) {
			continue
		}
		keys := known
		if known == nil || keyings != nil {
			keys = d.keysOf(m, body)
		}
		keyings, all = append(keyings, keying), append(all, keys...)
	}
	slices.Sort(all)
	m.Keys, m.Keying = convertKeys[string](slices.Compact(all)), ""
	if len(keyings) == 1 {
		m.Keying = keyings[0]
	}
}

func (d *deployment) keysOf(m *store.Message, body expr.Value) []correlation.Key {
	subject := correlation.Subject{Process: d.Process, Body: body, Time: m.Arrived}
	keys, _ := subject.Keys(d.Operations[m.Operation])
	return keys
}

// keysFor returns a message's keys in one version. Unless versions differ in their keys, those are the stored ones.
func (b *batch) keysFor(d *deployment, m *store.Message) []correlation.Key {
	if d == nil || d.keyings[m.Operation] == m.Keying && m.Keying != "" {
		return convertKeys[correlation.Key](m.Keys)
	}
	body, err := b.body(m)
	if err != nil || d.Operations[m.Operation] == nil {
		return nil
	}
	return d.keysOf(m, body)
}

// spellings returns all the keys that a person may mean by some text.
func (c *catalog) spellings(text string) []string {
	keys := []correlation.Key{correlation.Key(text)}
	for _, d := range c.versions {
		for _, activity := range d.Activities {
			if scope, ok := activity.Kind.(*dsl.Scope); ok {
				for _, set := range scope.Sets {
					keys = append(keys, correlation.Spellings(set.ID, text)...)
				}
			}
		}
	}
	slices.Sort(keys)
	return convertKeys[string](slices.Compact(keys))
}
