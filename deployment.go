package segno

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
)

// deployment is a process with its partners bound.
type deployment struct {
	*dsl.Process
	targets map[operationOf]target
	// singleKeyed is true if no message can have more than one key.
	singleKeyed bool
}

type operationOf struct{ partner, operation string }

// target is where the calls to one operation go.
type target struct {
	partner partner.Partner
	lane    *lane
}

// laneKey has no process unless the partner is bound in one, so processes that share a partner share its limit.
type laneKey struct{ process, partner string }

// binder binds the partners of all an engine's processes.
type binder struct {
	config  Config
	lanes   map[laneKey]*lane
	used    map[string]bool
	closers []io.Closer
	errs    []error
}

// deploy binds every process, or says all that is wrong. unbind closes what it opened.
func deploy(config Config) (processes map[string]*deployment, unbind func(), err error) {
	b := &binder{config: config, lanes: map[laneKey]*lane{}, used: map[string]bool{}}
	processes = map[string]*deployment{}
	for _, p := range config.Processes {
		switch {
		case p == nil:
			b.errs = append(b.errs, errors.New("one of Config.Processes is nil"))
		case processes[p.Name] != nil:
			b.errs = append(b.errs, fmt.Errorf("%s and %s are both the process %s", processes[p.Name].File, p.File, p.Name))
		default:
			processes[p.Name] = b.deploy(p)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(config.Partners)) {
		if !b.used[name] {
			b.errs = append(b.errs, fmt.Errorf("Config.Partners has %q, which no process invokes", name))
		}
	}
	if err := errors.Join(b.errs...); err != nil {
		b.unbind()
		return nil, nil, err
	}
	return processes, b.unbind, nil
}

func (b *binder) unbind() {
	for _, closer := range b.closers {
		closer.Close()
	}
}

func (b *binder) deploy(p *dsl.Process) *deployment {
	d := &deployment{Process: p, targets: map[operationOf]target{}, singleKeyed: true}
	for _, op := range p.Operations {
		d.singleKeyed = d.singleKeyed && len(op.Sets) <= 1
	}
	for _, name := range slices.Sorted(maps.Keys(p.Partners)) {
		if err := b.bind(d, p.Partners[name]); err != nil {
			b.errs = append(b.errs, err)
		}
	}
	return d
}

func (b *binder) bind(d *deployment, p *dsl.Partner) (err error) {
	binding := cmp.Or(b.config.Bindings[p.Name], p.Binding)
	rest := b.config.Partners[p.Name]
	b.used[p.Name] = true
	for _, operation := range p.Operations {
		b.used[p.Name+"."+operation] = true
	}
	for _, operation := range p.Operations {
		chosen := b.config.Partners[p.Name+"."+operation]
		if chosen == nil && rest == nil {
			if binding == nil {
				return fmt.Errorf("%s: the partner %s is not bound, so %s.%s cannot be called", p.Pos, p.Name, p.Name, operation)
			}
			if rest, err = bindings.Build(binding, d.Zone, os.LookupEnv); err != nil {
				return err
			}
			if closer, ok := rest.(io.Closer); ok {
				b.closers = append(b.closers, closer)
			}
		}
		if chosen == nil {
			chosen = rest
		}
		d.targets[operationOf{p.Name, operation}] = target{chosen, b.lane(d, p, binding)}
	}
	return nil
}

func (b *binder) lane(d *deployment, p *dsl.Partner, binding *dsl.Binding) *lane {
	key := laneKey{partner: p.Name}
	limit := b.config.Limits.Concurrency
	if binding != nil {
		limit = cmp.Or(binding.Concurrency, limit)
		if binding == p.Binding {
			key.process = d.Name
		}
	}
	if b.lanes[key] == nil {
		b.lanes[key] = &lane{free: limit}
	}
	return b.lanes[key]
}
