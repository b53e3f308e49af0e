package segno

import (
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/store"
)

// Decision is a checked decision table.
type Decision = decision.Table

// LoadDecision reads and checks the file of a decision table.
func (l Loader) LoadDecision(file string) (*Decision, error) {
	data, err := l.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return decision.Parse(file, data, l.Limits)
}

// Decisions returns the version of each decision table that now decides, in the order of their names.
// One that is no longer deployed stays, for the instances that still ask it.
func (e *Engine) Decisions() []*Decision {
	tables := e.catalog.Load().tables
	return slices.SortedFunc(maps.Values(tables), func(a, b *Decision) int { return strings.Compare(a.Name, b.Name) })
}

// tablePrefix starts the name under which a table is among the store's versions. No name of a process has a space.
const tablePrefix = "decision "

func isTable(stored string) bool { return strings.HasPrefix(stored, tablePrefix) }

// addTables gives a catalog the newest version of every table, by the rule for processes.
func (d *deployer) addTables(b *batch, c *catalog) error {
	latest, err := b.latestTables()
	if err != nil {
		return err
	}
	for name, own := range c.ownTables {
		stored, deploys := latest[name], true
		if b.shared != nil && stored.Latest != own.Version {
			if deploys, err = d.deploys(b, c, tablePrefix+name, own.Version, stored); err != nil {
				return err
			}
		}
		if deploys {
			c.tables[name] = own
		}
	}
	for name, stored := range latest {
		if c.tables[name] == nil {
			if err := b.addStoredTable(c, name, stored.Latest); err != nil {
				return err
			}
		}
	}
	return nil
}

// latestTables returns the store's latest version of each table, by the table's own name.
func (b *batch) latestTables() (map[string]store.Deployment, error) {
	var all []store.Deployment
	var versions []store.ListedVersion
	var err error
	if b.shared != nil {
		all, err = b.shared.Deployments()
	} else {
		versions, err = b.tx.Versions()
	}
	for _, v := range versions {
		if v.Latest {
			all = append(all, store.Deployment{Process: v.Process, Latest: v.Hash})
		}
	}
	latest := map[string]store.Deployment{}
	for _, d := range all {
		if name, ok := strings.CutPrefix(d.Process, tablePrefix); ok {
			latest[name] = d
		}
	}
	return latest, err
}

func (b *batch) addStoredTable(c *catalog, name, hash string) error {
	if b.catalog != nil && b.catalog.tables[name] != nil && b.catalog.tables[name].Version == hash {
		c.tables[name] = b.catalog.tables[name]
		return nil
	}
	stored, err := b.tx.Version(hash)
	if err != nil {
		return err
	}
	if table, unreadable := compileTable(stored); unreadable == nil {
		c.tables[name] = table
	} else {
		b.config.Logger.Error("a stored version cannot be loaded", "decision", name, "version", hash, "reason", unreadable)
	}
	return nil
}

func compileTable(v store.Version) (*Decision, error) {
	files, err := unbundle(v)
	if err != nil {
		return nil, err
	}
	table, err := decision.Parse(files[0].name, []byte(files[0].content), storedLimits)
	if err == nil && table.Version != v.Hash {
		return nil, codec.ErrDamaged
	}
	return table, err
}

// storeTables makes a catalog's tables the latest.
func (b *batch) storeTables(c *catalog) error {
	for _, name := range slices.Sorted(maps.Keys(c.tables)) {
		t := c.tables[name]
		latest, err := b.tx.Latest(tablePrefix + name)
		if err == nil && latest != t.Version {
			err = b.tx.PutVersion(store.Version{Hash: t.Version, Process: tablePrefix + name, Files: bundle(t.File, t.Source, nil)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
