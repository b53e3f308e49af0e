package store

import (
	"context"
	"errors"
	"time"
)

// ErrFenced means that a node's lease ran out and the others have taken its work. Nothing was done. The
// node must forget its calls; its next transaction is that of a new node.
var ErrFenced = errors.New("the node's lease ran out")

// Conflict is the error of a transaction that waited too long for another node's. Nothing was done.
type Conflict struct {
	// Wanted is what it was waiting for, if that is known.
	Wanted Need
}

func (*Conflict) Error() string { return "another node's transaction is in the way" }

// Shared is a store that several engines use at once. Each joins it, and none attaches it.
type Shared interface {
	Store
	// Join makes a node. hear is called, on any goroutine, with what other nodes have committed, and regularly with a Poll.
	Join(hear func(News)) (Node, error)
}

// Node is one engine's place in a shared store. It keeps its own lease, and frees the work of nodes that have not kept theirs.
type Node interface {
	// Update is Store.Update, for one goroutine at a time. It first takes, without waiting, what it can of the
	// needs. It begins only once the node's last transaction is over, even if that one's outcome was not learnt.
	Update(ctx context.Context, needs []Need, write func(SharedTx) error) error
	// Now is the store's clock, or a little behind it.
	Now() time.Time
	// Slot is below Slots, and no other node has the same.
	Slot() int64
	// Concluded returns those of the instances that have ended, have a status or are gone, and those of the messages that have an outcome or are gone.
	Concluded(ctx context.Context, instances []int64, status string, messages []int64) (News, error)
	// Staged returns the first few that are committed and not yet admitted, by their ids.
	Staged(ctx context.Context) ([]Staged, error)
	// IsStaged reports whether one of those has an id.
	IsStaged(ctx context.Context, id int64) (bool, error)
	// Leave gives the node's work to the others.
	Leave() error
}

// Slots bounds the nodes of one store.
const Slots = 1 << 10

// Need is what some work is expected to touch. A key stands also for the instance that holds it.
type Need struct {
	Instances, Messages []int64
	Keys, Identities    []Name
	Marks               []string
}

// Name is a key or an identity, within a process.
type Name struct{ Process, Name string }

// News tells a node where to look. It may be lost, so it is never the only record of anything.
type News struct {
	// Poll means that anything may have happened.
	Poll bool
	// Instances have ended or are suspended, and Messages have their outcomes.
	Instances, Messages []int64
	// Offers has the partners to which there are calls that no node has taken.
	Offers []string
	// Nudged: there are nudges. Deployed: the Deployments have changed. Staged: there is something to admit.
	Nudged, Deployed, Staged bool
}

// SharedTx is a transaction that runs beside those of other nodes. Until it ends, it keeps from them each
// instance, message and mark that it reads singly or writes, and each key and identity that it asks about or
// writes. Lists and counts lock nothing. Any method may fail with a *Conflict.
type SharedTx interface {
	Tx
	// Busy reports whether another node had part of a need when the transaction began.
	Busy(Need) bool
	// Generation rises with each PutVersion. No other node's can commit during the transaction.
	Generation() int64
	// Exclude waits for the transactions of all other nodes, and keeps them from beginning any.
	Exclude() error
	// Unused says that an instance's id or a message's (the other being 0) is new, which saves looking for it.
	Unused(instance, message int64)
	// LikelyUnused says that a key is expected to have no holder and no held message, which may save looking.
	// If that is not so, the transaction may see none, and then ends in a *Conflict.
	LikelyUnused(key Name)
	// PutSoleKey is PutKey for a held key that nobody else may hold. The commit fails if two have put the same.
	PutSoleKey(process string, instance int64, key string) error

	// Standing returns ErrNotFound if there is no such instance.
	Standing(instance int64) (Standing, error)
	// SetOwner says who makes an instance's calls. One without Calling has Nobody, whatever is said.
	SetOwner(instance int64, owner Owner) error
	// Offered returns those of the partners to which there are calls that no node has taken.
	Offered(partners []string) ([]string, error)
	// Nudge leaves word for another node that owns, or did own, an instance.
	Nudge(Owner, Nudge)
	// NudgeSelf leaves this node word about each instance that it owns.
	NudgeSelf()

	// The methods that take work pass over what other nodes have locked, and lock what they return.

	// TakeOffers returns the instances of a query's Process, Calling, After and Limit whose calls no node has taken.
	TakeOffers(InstanceQuery) ([]int64, error)
	// TakeNudges removes and returns some of this node's nudges, oldest first, and reports whether any are left.
	TakeNudges() (nudges []Nudge, more bool, err error)
	// TakeWakes returns instances whose Wake has come, in order, and the earliest Wake of all others, or zero.
	TakeWakes(Due) (ids []int64, next time.Time, err error)
	// TakeExpiries is TakeWakes for the Expires of held messages.
	TakeExpiries(Due) (ids []int64, next time.Time, err error)

	// StillStaged returns those of some ids that are staged. Unstage removes one. Neither locks anything.
	StillStaged(ids []int64) ([]int64, error)
	Unstage(id int64)

	// Deployments returns one for each process that has a version, by name.
	Deployments() ([]Deployment, error)
	// Carry records the hashes of the versions that are this node's own.
	Carry(versions []string)
	// Lack records the hashes of the versions that this node cannot load.
	Lack(versions []string)
	// OthersMayLoad reports whether there is another node that does not Lack a version.
	OthersMayLoad(version string) (bool, error)
	// Tell adds to what the other nodes hear once the transaction is committed.
	Tell(News)
}

// Standing is what a node must know of an instance that others may have touched.
type Standing struct {
	// Revision differs after each transaction that puts the instance.
	Revision int64
	Owner    Owner
}

// Owner is who makes an instance's calls. One above Nobody is another node.
type Owner int32

// The owners that are no other node.
const (
	Nobody Owner = -iota
	// Self is the node whose transaction it is.
	Self
	// Unmade calls wait for a node with room for them. So do Orphaned ones, but those may have been made before.
	Unmade
	Orphaned
)

// Nudge tells an owner that another node's step has changed an instance's calls, and which it no longer needs.
type Nudge struct {
	Instance            int64
	Abandoned, Unwanted []int
}

// Due selects up to Limit of what is due no later than a time. What has an id in Except is not selected.
type Due struct {
	Until  time.Time
	Except []int64
	Limit  int
}

// Deployment is the latest version of a process.
type Deployment struct {
	Process, Latest string
	// Carried has the versions of it that are other nodes' own.
	Carried []string
}

// Staged is a start or a message that was written in a caller's transaction, and that a node has yet to admit.
type Staged struct {
	// ID is that of the instance, or of the message if there is an Operation.
	ID                 int64
	Process, Operation string
	// Data is the rest of it.
	Data []byte
}

// Stager is a caller's own transaction on the database of a shared store.
type Stager interface {
	Stage(context.Context, Staged) error
}
