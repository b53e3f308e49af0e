package segno

import (
	"container/list"
	"fmt"
	"time"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

const (
	// In memory an instance takes about bareBytes, and swelling times its stored size.
	bareBytes, swelling = 3 << 10, 10
	// placeBytes is the memory that each place in the cache is allowed, so a large instance takes several.
	placeBytes = 16 << 10
	// The cache keeps its newest few whatever their size, so that a large instance is not decoded for every step.
	cacheAlways = 16
)

// active is an instance that is in memory.
type active struct {
	row store.Instance
	// instance is nil if its state cannot be read.
	instance *interp.Instance
	// anew makes the instance again as it began, until it has been stored.
	anew func() *interp.Instance

	// On a shared store, revision is that of the row, and keys has some that it holds.
	revision int64
	keys     []store.Name

	place *list.Element
	bytes int
}

// cache has the instances that were last active. The zero cache is empty.
type cache struct {
	byID   map[int64]*active
	recent *list.List
	bytes  int
}

func (c *cache) put(a *active) {
	if c.byID == nil {
		c.byID, c.recent = map[int64]*active{}, list.New()
	}
	if a.place == nil {
		c.byID[a.row.ID], a.place = a, c.recent.PushFront(a)
	} else {
		c.recent.MoveToFront(a.place)
	}
	size := bareBytes + swelling*(a.row.WholeBytes+a.row.AppendedBytes)
	c.bytes += size - a.bytes
	a.bytes = size
}

func (c *cache) drop(a *active) {
	if a.place != nil {
		c.recent.Remove(a.place)
		delete(c.byID, a.row.ID)
		c.bytes -= a.bytes
		a.place, a.bytes = nil, 0
	}
}

func (c *cache) trim(instances int) {
	for len(c.byID) > max(instances, 0) || c.bytes/placeBytes > instances && len(c.byID) > cacheAlways {
		c.drop(c.recent.Back().Value.(*active))
	}
}

// load returns an instance from the cache or the store. One that has ended and owes nothing comes without its state.
func (b *batch) load(id int64) (*active, error) {
	if a, err := b.cached(id); a != nil || err != nil {
		return a, err
	}
	row, err := b.tx.Instance(id)
	if err != nil {
		return nil, err
	}
	a := &active{row: row}
	if err := b.touch(a); err != nil || Status(row.Status).Ended() && !row.Owes {
		return a, err
	}
	unreadable, err := b.readState(a)
	if err != nil {
		return nil, err
	}
	if unreadable != nil {
		return a, b.setAside(a, unreadable)
	}
	b.cache.put(a)
	if row.Unreadable {
		return a, b.takeBack(a)
	}
	return a, nil
}

// takeBack is for an instance that can be read again. It has missed what came meanwhile, so unless it has ended it stays suspended until it is resumed.
func (b *batch) takeBack(a *active) error {
	halt := interp.Halt{Reason: a.row.Reason}
	if Status(a.row.Status).Ended() {
		defer b.callAgain(a, nil)
	} else if a.instance.Undoable() {
		// It was set aside when its caller came to compensate it.
		if err := b.step(a, interp.RecallCompensate); err != nil {
			return err
		}
	}
	if err := b.step(a, halt); err != nil {
		return err
	}
	return b.repeatCancel(a)
}

func (b *batch) readState(a *active) (unreadable, err error) {
	if err := b.loadVersion(a.row.Version); err != nil {
		return nil, err
	}
	state, err := b.tx.State(a.row.ID)
	if err != nil {
		return nil, err
	}
	if a.instance, unreadable = b.decode(a.row, state); unreadable != nil {
		a.instance = nil
		return unreadable, nil
	}
	b.order = max(b.order, a.instance.Order())
	return nil, nil
}

// loadEnded gives an instance the state that load has left out, if that can be read.
func (b *batch) loadEnded(a *active) error {
	if a.instance != nil || !Status(a.row.Status).Ended() {
		return nil
	}
	unreadable, err := b.readState(a)
	if unreadable != nil {
		return b.checkLoadable(a.row)
	}
	return err
}

// row returns what the store knows of an instance, without reading its state.
func (b *batch) row(id int64) (store.Instance, error) {
	if a := b.cache.byID[id]; a != nil && b.shared == nil {
		return a.row, nil
	}
	return b.tx.Instance(id)
}

func (b *batch) decode(row store.Instance, state []byte) (*interp.Instance, error) {
	d := b.catalog.versions[row.Version]
	if d == nil {
		return nil, fmt.Errorf("version %s of the process %s cannot be loaded", row.Version, row.Process)
	}
	return interp.Decode(d.Process, state)
}

// unreadablePause is how often an instance that has ended with sends to deliver is read again, as it takes no command.
const unreadablePause = 5 * time.Minute

// setAside suspends an instance whose state cannot be read, and leaves that state as it is. One that has ended keeps its status.
func (b *batch) setAside(a *active, cause error) error {
	known, ended := a.row.Unreadable, Status(a.row.Status).Ended()
	if known && !ended {
		return nil
	}
	a.row.Reason, a.row.Unreadable, a.row.Wake, a.row.WakeOrder = "its state cannot be read: "+cause.Error(), true, time.Time{}, 0
	if row := a.row; !ended {
		a.row.Status = string(Suspended)
		b.announce(a)
	} else if row.Owes {
		a.row.Wake = b.now().Add(unreadablePause)
		b.nextWake = earlier(b.nextWake, interp.Moment{Time: a.row.Wake})
		b.then(func() {
			b.config.Logger.Error("an instance that has ended cannot go on with its sends", "process", row.Process, "instance", formatID(row.ID), "reason", row.Reason)
		})
	}
	return b.tx.PutInstance(a.row, store.Change{})
}
