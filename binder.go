package segno

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/partner"
)

type operationOf struct{ partner, operation string }

// target is where the calls to one operation go.
type target struct {
	// partner is nil if an old version's is not bound, and unbound then says why.
	partner partner.Partner
	unbound error
	lane    laneKey
	limit   int
	// fixed is true for a binding that can neither honour an invoke's at nor harmlessly ignore it.
	fixed bool
	// anywhere is true for a mock or a partner in Go, which has no rule for addresses.
	anywhere bool
}

// binder binds the partners of a catalog's versions. Bindings are today's: an old version takes the
// default binding of the current one, and its own only if the current one has no such partner.
type binder struct {
	*Engine
	bindings Bindings
	// catalog hides the engine's, which it is to replace.
	catalog *catalog
	built   map[*dsl.Binding]partner.Partner
	// warned keeps versions that share a binding from repeating a warning.
	warned []string
}

// bind binds a version, and returns what it could not.
func (b *binder) bind(d *deployment) error {
	b.bindSheets(d)
	b.bindCallees(d)
	b.locate(d)
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(d.Partners)) {
		var first error
		for _, operation := range d.Partners[name].Operations {
			t := b.target(d, d.Partners[name], operation)
			d.targets[operationOf{name, operation}], first = t, cmp.Or(first, t.unbound)
		}
		errs = append(errs, first)
	}
	return errors.Join(errs...)
}

// bindingOf returns a partner's binding, or nil, and the lane of its calls.
func (b *binder) bindingOf(d *deployment, p *dsl.Partner) (*dsl.Binding, laneKey) {
	lane := laneKey{partner: p.Name}
	if own := b.bindings[d.Name+"/"+p.Name]; own != nil {
		lane.file = own.Pos.File
		return own, lane
	}
	if shared := b.bindings[p.Name]; shared != nil {
		return shared, lane
	}
	if current := b.catalog.current[d.Name]; current != nil && current.Partners[p.Name] != nil {
		p = current.Partners[p.Name]
	}
	if p.Binding != nil {
		lane.process = d.Name
	}
	return p.Binding, lane
}

func (b *binder) target(d *deployment, p *dsl.Partner, operation string) target {
	binding, lane := b.bindingOf(d, p)
	t := target{lane: lane, limit: b.config.Limits.Concurrency}
	if binding != nil {
		t.limit = cmp.Or(binding.Concurrency, t.limit)
	}
	switch inGo := b.config.Partners; {
	case inGo[p.Name+"."+operation] != nil:
		t.partner, t.anywhere = inGo[p.Name+"."+operation], true
	case inGo[p.Name] != nil:
		t.partner, t.anywhere = inGo[p.Name], true
	case binding == nil:
		t.unbound = fmt.Errorf("%s: the partner %s is not bound, so %s.%s cannot be called", p.Pos, p.Name, p.Name, operation)
	default:
		b.bindTo(&t, binding, d, operationOf{p.Name, operation})
	}
	return t
}

func (b *binder) bindTo(t *target, binding *dsl.Binding, d *deployment, of operationOf) {
	switch settings := binding.Settings.(type) {
	case *dsl.ProcessBinding:
		t.fixed, t.limit = true, cmp.Or(binding.Concurrency, max(t.limit, handoversAtOnce))
		t.partner, t.unbound = b.bindProcess(binding, settings.Process, of.operation)
		return
	case *dsl.PublishBinding:
		t.fixed, t.partner = true, &publisher{handover{engine: b.Engine}}
		return
	case *dsl.HTTPBinding:
		t.unbound = misspeltOperation(b, binding, settings.Operations, of)
	case *dsl.SOAPBinding:
		t.unbound = misspeltOperation(b, binding, settings.HTTP.Operations, of)
	case dsl.MockBinding:
		t.unbound, t.anywhere = misspeltOperation(b, binding, settings, of), true
	default:
		t.fixed = true
	}
	if t.unbound == nil {
		t.partner, t.unbound = b.build(binding, d)
	}
	if portType := d.Partners[of.partner].PortType; t.unbound == nil && portType != nil {
		t.partner, t.unbound = bindings.Describe(t.partner, binding, d.Imports, portType)
	}
}

// misspeltOperation looks at a binding that lacks an operation, which would then get the default, but has one like it
// that nothing invokes. It refuses what can hardly be another word, and warns of the rest.
func misspeltOperation[T any](b *binder, binding *dsl.Binding, listed map[string]T, of operationOf) error {
	if _, ok := listed[of.operation]; ok {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		_, near := source.Nearest(name, []string{of.operation})
		slip := isSlip(name, of.operation)
		if !near && !slip || b.catalog.invokes(operationOf{of.partner, name}) {
			continue
		}
		doubt := fmt.Sprintf("%s: the binding of %s has %q, which no process invokes; did you mean %q? If not, list that too", binding.Pos, of.partner, name, of.operation)
		if slip {
			return errors.New(doubt)
		}
		if !slices.Contains(b.warned, doubt) {
			b.warned = append(b.warned, doubt)
			b.config.Logger.Warn("an operation of a binding may be misspelt", "reason", doubt)
		}
	}
	return nil
}

// isSlip says whether written is a name of five letters or more in another case, with two neighbouring letters
// swapped, or with an inner letter doubled or dropped.
func isSlip(written, name string) bool {
	r := []rune(name)
	if len(r) < 5 {
		return false
	}
	for i := 1; i < len(r); i++ {
		if !unicode.IsLetter(r[i]) {
			continue
		}
		head, previous, letter, tail := string(r[:i-1]), string(r[i-1]), string(r[i]), string(r[i+1:])
		swapped := unicode.IsLetter(r[i-1]) && written == head+letter+previous+tail
		if swapped || tail != "" && (written == head+previous+tail || written == head+previous+letter+letter+tail) {
			return true
		}
	}
	return strings.EqualFold(written, name)
}

func (c *catalog) invokes(of operationOf) bool {
	for _, d := range c.versions {
		if p := d.Partners[of.partner]; p != nil && slices.Contains(p.Operations, of.operation) {
			return true
		}
	}
	return false
}

func (b *binder) build(binding *dsl.Binding, d *deployment) (partner.Partner, error) {
	if built := b.built[binding]; built != nil {
		return built, nil
	}
	built, err := bindings.Build(binding, bindings.Site{Zone: d.Zone, Getenv: os.LookupEnv, Drivers: b.config.Drivers})
	if err != nil {
		return nil, err
	}
	if closer, ok := built.(io.Closer); ok {
		b.catalog.closers = append(b.catalog.closers, closer)
	}
	b.built[binding] = built
	return built, nil
}

// misspelt refuses a partner in Go that looks meant for a call that now goes elsewhere. One that is merely unused may be for an old version.
func (b *binder) misspelt() error {
	known, elsewhere := map[string]bool{}, []string{}
	for _, d := range b.catalog.versions {
		for of := range d.targets {
			call := of.partner + "." + of.operation
			known[of.partner], known[call] = true, true
			if b.config.Partners[call] == nil {
				elsewhere = append(elsewhere, call, of.partner)
			}
		}
	}
	slices.Sort(elsewhere)
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(b.config.Partners)) {
		if meant, near := source.Nearest(name, elsewhere); near && !known[name] && b.config.Partners[meant] == nil && sameForm(name, meant) {
			errs = append(errs, fmt.Errorf("Config.Partners has %q, which no process invokes; did you mean %q?", name, meant))
		}
	}
	return errors.Join(errs...)
}

func sameForm(a, b string) bool { return strings.Contains(a, ".") == strings.Contains(b, ".") }
