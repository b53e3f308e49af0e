package segno

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/store"
)

// Reload replaces the engine's processes and bindings. New instances start on these versions, and live ones
// end on their own, also if their process is no longer among these. After an error nothing has
// changed, except that after ErrStore the reload may yet take effect, once the store works.
// Decision tables, whether given here or under uses, decide for all instances from then on.
func (e *Engine) Reload(ctx context.Context, processes []*Process, bindings Bindings, decisions ...*Decision) error {
	d := &deployer{processes: processes, decisions: decisions, bindings: bindings}
	return d.outcome(e.do(ctx, d.deploy))
}

// deployer makes a catalog and stores its versions.
type deployer struct {
	processes []*Process
	decisions []*Decision
	bindings  Bindings
	refusal   error
	// following is true if it only brings a node's catalog up to date with the other nodes', and so can refuse nothing.
	following bool
}

func (d *deployer) outcome(err error) error { return cmp.Or(err, d.refusal) }

// again returns a deployer of the same, whose outcome nobody waits for.
func (d *deployer) again() *deployer {
	return &deployer{processes: d.processes, decisions: d.decisions, bindings: d.bindings}
}

func (d *deployer) deploy(b *batch) error {
	if b.catalog == nil {
		if d.refusal = store.CheckWhole(b.tx); errors.Is(d.refusal, store.ErrUnfinished) {
			return nil
		} else if d.refusal != nil {
			return d.refusal
		}
	}
	c := newCatalog()
	c.deployer = d
	errs := d.gather(c)
	for _, add := range []func(*batch, *catalog) error{d.addCurrent, d.addTables, (*batch).addLiveVersions, (*batch).addCallees} {
		if err := add(b, c); err != nil {
			return err
		}
	}
	if d.refusal = errors.Join(append(errs, d.bind(b, c))...); d.following {
		return b.adopt(c)
	} else if d.refusal == nil {
		b.deployer = d
		return b.adopt(c)
	}
	c.unbind()
	return nil
}

func (d *deployer) addCurrent(b *batch, c *catalog) error {
	if b.shared != nil {
		return d.addLatest(b, c)
	}
	for name, p := range c.own {
		c.current[name] = c.add(p)
	}
	return nil
}

// adopt makes a catalog the batch's, and so the engine's once that is committed.
func (b *batch) adopt(c *catalog) error {
	b.catalog.giveWayTo(b.Engine.catalog.Load())
	b.catalog = c
	for _, name := range slices.Sorted(maps.Keys(c.current)) {
		if err := b.storeVersion(c.current[name]); err != nil {
			return err
		}
	}
	if err := b.storeTables(c); err != nil {
		return err
	}
	if b.shared != nil {
		b.share(c)
	}
	return nil
}

func (b *batch) binder(c *catalog) *binder {
	return &binder{Engine: b.Engine, bindings: c.deployer.bindings, catalog: c, built: map[*dsl.Binding]partner.Partner{}}
}

func (d *deployer) bind(b *batch, c *catalog) error {
	binder := b.binder(c)
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(c.families)) {
		for _, version := range c.families[name].versions {
			if err := binder.bind(version); version == c.current[name] && version.Process == c.own[name] && !d.following {
				errs = append(errs, err)
			} else if err != nil {
				b.warnUnbound(version, err)
			}
		}
	}
	return errors.Join(append(errs, binder.misspelt())...)
}

func (b *batch) warnUnbound(d *deployment, reason error) {
	outcome := "instances of an old version will be suspended at a call"
	if b.shared != nil {
		outcome = "some calls of a version will wait for a node that can make them"
	}
	b.config.Logger.Warn(outcome, "process", d.Name, "version", d.Version, "reason", reason)
}

// loadVersion sees that the batch's catalog has a version, unless that cannot be loaded. The engine keeps it until the next reload.
func (b *batch) loadVersion(hash string) error {
	if b.catalog.versions[hash] != nil {
		return nil
	}
	p, unreadable, err := b.oldVersion(hash)
	if err != nil || unreadable != nil {
		return err
	}
	c := *b.catalog
	c.base, c.closers = cmp.Or(c.base, b.catalog), nil
	c.versions, c.families, c.retired = maps.Clone(c.versions), maps.Clone(c.families), maps.Clone(c.retired)
	c.add(p)
	if err := b.addCallees(&c); err != nil {
		return err
	}
	for hash, d := range c.versions {
		if b.catalog.versions[hash] != nil {
			continue
		}
		if err := b.binder(&c).bind(d); err != nil {
			b.warnUnbound(d, err)
		}
	}
	c.base.closers, b.catalog = append(c.base.closers, c.closers...), &c
	return nil
}

// addLiveVersions adds the old versions that still have instances to run.
func (b *batch) addLiveVersions(c *catalog) error {
	counts, err := b.tx.Counts()
	if err != nil {
		return err
	}
	for _, count := range counts {
		if Status(count.Status).Ended() && count.Owing == 0 || c.versions[count.Version] != nil {
			continue
		}
		if err := b.addStored(c, count.Process, count.Version); err != nil {
			return err
		}
	}
	for _, f := range b.microflows.running {
		if c.versions[f.row.Version] == nil {
			c.add(f.version.Process)
		}
	}
	return nil
}

func (b *batch) addStored(c *catalog, process, hash string) error {
	p, unreadable, err := b.oldVersion(hash)
	switch {
	case err != nil:
	case unreadable != nil:
		b.config.Logger.Error("a stored version cannot be loaded", "process", process, "version", hash, "reason", unreadable)
		c.lacks = append(slices.Clip(c.lacks), hash)
	default:
		c.add(p)
	}
	return err
}

func (b *batch) oldVersion(hash string) (p *Process, unreadable, err error) {
	if running := b.Engine.catalog.Load(); running != nil && running.versions[hash] != nil {
		return running.versions[hash].Process, nil, nil
	}
	stored, err := b.tx.Version(hash)
	if errors.Is(err, ErrNotFound) {
		return nil, err, nil
	}
	if err != nil {
		return nil, nil, err
	}
	p, unreadable = compileVersion(stored)
	return p, unreadable, nil
}

// storeVersion makes a version the latest. If it computes keys differently from the one before, the held
// messages get their keys in it too, or its instances would never find them.
func (b *batch) storeVersion(d *deployment) error {
	latest, err := b.tx.Latest(d.Name)
	if err != nil || latest == d.Version {
		return err
	}
	if err := b.tx.PutVersion(store.Version{Hash: d.Version, Process: d.Name, Files: bundle(d.File, d.Source, d.Files)}); err != nil || latest == "" {
		return err
	}
	before, _, err := b.oldVersion(latest)
	if err != nil || before != nil && sameKeys(before, d) {
		return err
	}
	return b.rekeyHeld(d.Name)
}

func sameKeys(before *Process, d *deployment) bool {
	for name, keying := range d.keyings {
		if op := before.Operations[name]; op == nil || correlation.Keying(before, op) != keying {
			return false
		}
	}
	return true
}

func (b *batch) rekeyHeld(process string) error {
	// A page is small because each message comes with its body.
	for query := (store.MessageQuery{Process: process, Fate: Held, Limit: 16}); ; {
		page, err := b.tx.Messages(query)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, m := range page {
			query.After = m.ID
			if body, unreadable := b.body(&m); unreadable == nil && b.catalog.receiver(process, m.Operation) != nil {
				b.catalog.rekey(&m, body, nil)
				if err := b.tx.PutMessage(m); err != nil {
					return err
				}
			}
		}
	}
}
