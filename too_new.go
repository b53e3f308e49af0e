package segno

import (
	"errors"
	"fmt"
	"slices"

	"github.com/segno/segno/store"
)

// errTooNew is the error of work that is left to the nodes whose release of Segno can load the versions that it needs.
var errTooNew = errors.New("this node cannot load a version")

func tooNewError(name string) error {
	return fmt.Errorf("%w of %s; ask another node, and upgrade this one", errTooNew, name)
}

// tooNew returns errTooNew, with a process's name, if that is served and the catalog lacks its latest version.
func (c *catalog) tooNew(process string) error {
	if c.current[process] != nil || !slices.Contains(c.served, process) {
		return nil
	}
	return tooNewError(process)
}

// anyTooNew is tooNew for a publication, to which any process may subscribe.
func (c *catalog) anyTooNew() error {
	for _, process := range c.served {
		if err := c.tooNew(process); err != nil {
			return err
		}
	}
	return nil
}

// checkUndeployed is for a callee or a table that the catalog lacks. It keeps a step from being told that there is none if the store has one.
func (b *batch) checkUndeployed(name string) error {
	if b.shared == nil {
		return nil
	}
	latest, err := b.tx.Latest(name)
	if err != nil || latest == "" {
		return err
	}
	return tooNewError(name)
}

// checkRunnable keeps a node from setting aside, as unreadable, an instance that the others can read.
func (b *batch) checkRunnable(row store.Instance) error {
	if Status(row.Status).Ended() && !row.Owes {
		return nil
	}
	return b.checkLoadable(row)
}

// checkLoadable lets an earlier version pass once no node can load it, or what is sent to its instances would be refused for ever.
func (b *batch) checkLoadable(row store.Instance) error {
	if b.shared == nil || b.catalog.versions[row.Version] != nil {
		return nil
	}
	if err := b.catalog.tooNew(row.Process); err != nil {
		return err
	}
	if !slices.Contains(b.catalog.lacks, row.Version) {
		if err := b.loadVersion(row.Version); err != nil || b.catalog.versions[row.Version] != nil {
			return err
		}
	}
	if may, err := b.shared.OthersMayLoad(row.Version); err != nil || !may {
		return err
	}
	return tooNewError(row.Process)
}

// waryTx keeps a node that lacks a process's latest version from routing its messages: it does not know their
// keys in that version, or whether they would start it. Its instances of older versions still take what is held for them.
type waryTx struct {
	store.SharedTx
	batch *batch
}

func (t waryTx) PutMessage(m store.Message) error {
	if m.Fate != Consumed && !m.Outbound {
		if err := t.batch.catalog.tooNew(m.Process); err != nil {
			return err
		}
	}
	return t.SharedTx.PutMessage(m)
}
