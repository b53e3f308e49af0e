package segno

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/store"
)

// Among nodes, new instances get the store's latest version of a process, whatever a node's own file is.
// A node makes its file the latest if the store has never had it, or if a reload has just changed it. A node
// that starts with an earlier version defers: it makes that the latest only once no other node has the latest as its own.

// OwnVersion returns the version of a process that this engine was given, or "". It differs from
// the one in Processes only on a shared store, while the nodes' files differ.
func (e *Engine) OwnVersion(process string) string { return e.catalog.Load().ownVersion(process) }

// ownVersion takes the name that a process or a table has in the store.
func (c *catalog) ownVersion(name string) string {
	if p := c.own[name]; p != nil {
		return p.Version
	}
	if table, ok := strings.CutPrefix(name, tablePrefix); ok && c.ownTables[table] != nil {
		return c.ownTables[table].Version
	}
	return ""
}

// followDeployments renews the catalog if another node has deployed, or the nodes' files have changed.
func (b *batch) followDeployments() error {
	c, look := b.catalog, b.cluster.deployed
	if b.cluster.deployed = false; c == nil {
		return nil
	}
	stale := c.generation != b.shared.Generation()
	if !stale && look {
		stored, err := b.shared.Deployments()
		if err != nil {
			return err
		}
		stale = !slices.Equal(c.served, c.servedOf(stored)) ||
			slices.ContainsFunc(stored, func(s store.Deployment) bool { return c.deferred[s.Process] && !slices.Contains(s.Carried, s.Latest) })
	}
	if !stale {
		return nil
	}
	follower := c.deployer.again()
	follower.following = true
	return follower.deploy(b)
}

// lookAtDeployments is followDeployments for work that cannot wait for news of them.
func (b *batch) lookAtDeployments() error {
	b.cluster.deployed = true
	return b.followDeployments()
}

// servedOf returns the processes that can get new instances: those that some node has a file of.
func (c *catalog) servedOf(stored []store.Deployment) []string {
	served := slices.Collect(maps.Keys(c.own))
	for _, s := range stored {
		if len(s.Carried) > 0 && !isTable(s.Process) {
			served = append(served, s.Process)
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}

// addLatest gives a catalog the latest version of every process. Even one that is no longer served may get an instance from a node that has yet to hear so.
func (d *deployer) addLatest(b *batch, c *catalog) error {
	stored, err := b.shared.Deployments()
	if err != nil {
		return err
	}
	c.served, c.deferred = c.servedOf(stored), map[string]bool{}
	latest := map[string]store.Deployment{}
	for _, s := range stored {
		if !isTable(s.Process) {
			latest[s.Process] = s
		}
	}
	for name, p := range c.own {
		deploys, err := d.deploys(b, c, name, p.Version, latest[name])
		if err == nil && deploys {
			// Before the live versions are counted, so that the one that was the latest gets no more instances unseen.
			latest[name], err = store.Deployment{Latest: p.Version}, b.shared.Exclude()
		}
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		hash, own := latest[name].Latest, c.own[name]
		if own == nil || own.Version != hash {
			if err := b.addStored(c, name, hash); err != nil {
				return err
			}
		}
		if own != nil {
			c.add(own)
		}
		if c.versions[hash] != nil && slices.Contains(c.served, name) {
			c.current[name] = c.versions[hash]
		}
	}
	return nil
}

// deploys reports whether a node's own version of a process or a table is to become the latest, and notes if that is deferred.
func (d *deployer) deploys(b *batch, c *catalog, name, version string, s store.Deployment) (bool, error) {
	before, deferred := "", false
	if b.catalog != nil {
		before, deferred = b.catalog.ownVersion(name), b.catalog.deferred[name]
	}
	switch {
	case s.Latest == version || d.following && !deferred:
		return false, nil
	case before != "" && before != version || !slices.Contains(s.Carried, s.Latest):
		return true, nil
	}
	_, err := b.tx.Version(version)
	if errors.Is(err, ErrNotFound) {
		return true, nil
	}
	c.deferred[name] = deferred || before == ""
	return false, err
}

// share tells the other nodes of a catalog that has been adopted, and the log of each change in what new instances get.
func (b *batch) share(c *catalog) {
	b.shared.Lack(c.lacks)
	if c.generation = b.shared.Generation(); !c.deployer.following {
		b.carry(c)
	} else if c.generation != b.Engine.catalog.Load().generation {
		b.shared.Tell(store.News{Deployed: true})
	}
	old := b.Engine.catalog.Load()
	b.then(func() {
		for _, name := range slices.Sorted(maps.Keys(c.current)) {
			version, own := c.current[name].Version, c.own[name]
			switch {
			case old != nil && old.current[name] != nil && old.current[name].Version == version && old.own[name] == own:
			case own != nil && own.Version != version:
				b.config.Logger.Warn("new instances get another node's version of a process, and not this node's file", "process", name, "version", version, "own", own.Version)
			case c.deployer.following:
				b.config.Logger.Info("new instances get another version of a process", "process", name, "version", version)
			}
		}
	})
}

func (b *batch) carry(c *catalog) {
	var versions []string
	for _, p := range c.own {
		versions = append(versions, p.Version)
	}
	for _, t := range c.ownTables {
		versions = append(versions, t.Version)
	}
	b.shared.Carry(versions)
}
