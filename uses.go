package segno

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno/dsl"
)

// gather gives a catalog as its own the deployer's processes and tables, with all that they use. One file may come many times.
func (d *deployer) gather(c *catalog) (errs []error) {
	processes, tables := slices.Clone(d.processes), slices.Clone(d.decisions)
	for _, p := range d.processes {
		if p != nil {
			usedProcesses, usedTables := p.Used()
			processes, tables = append(processes, usedProcesses...), append(tables, usedTables...)
		}
	}
	refuse := func(format string, args ...any) {
		err := fmt.Errorf(format, args...)
		if !slices.ContainsFunc(errs, func(other error) bool { return other.Error() == err.Error() }) {
			errs = append(errs, err)
		}
	}
	if slices.Contains(processes, nil) || slices.Contains(tables, nil) {
		return []error{errors.New("one of the processes or decision tables is nil")}
	}
	for _, p := range processes {
		if first := cmp.Or(c.own[p.Name], p); first.Version == p.Version {
			c.own[p.Name] = first
		} else {
			refuse("%s and %s are both the process %s", first.File, p.File, p.Name)
		}
	}
	for _, t := range tables {
		if first := cmp.Or(c.ownTables[t.Name], t); first.Version == t.Version {
			c.ownTables[t.Name] = first
		} else {
			refuse("%s and %s are both the decision table %s", first.File, t.File, t.Name)
		}
	}
	return errs
}

func calleesOf(p *Process) (callees []string) {
	for _, activity := range p.Activities {
		if call, ok := activity.Kind.(*dsl.Call); ok && !slices.Contains(callees, call.Process) {
			callees = append(callees, call.Process)
		}
	}
	return callees
}

// addCallees adds the last version of each process that is called but no longer served, so that its callers can end.
func (b *batch) addCallees(c *catalog) error {
	for callers := slices.Collect(maps.Values(c.versions)); len(callers) > 0; callers = callers[1:] {
		for _, name := range callers[0].callees {
			if c.callee(name) != nil {
				continue
			}
			hash, err := b.tx.Latest(name)
			if err == nil && hash != "" && c.versions[hash] == nil {
				err = b.addStored(c, name, hash)
			}
			if err != nil {
				return err
			}
			if d := c.versions[hash]; d != nil {
				c.retired[name], callers = d, append(callers, d)
			}
		}
	}
	return nil
}

// callee returns the version that a call starts, or nil.
func (c *catalog) callee(process string) *deployment {
	return cmp.Or(c.current[process], c.retired[process])
}
