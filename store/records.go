package store

import "time"

// Instance is what a store knows of an instance without reading its state.
type Instance struct {
	// ID rises with the order of starting.
	ID               int64
	Process, Version string
	Status           string
	Started, Ended   time.Time
	// Reason says why it is suspended, and Unreadable that this is because its state could not be read.
	Reason     string
	Unreadable bool
	// Parent is the instance that called it, or 0.
	Parent int64
	// Owes is true while it has sends to deliver, which may be after it has ended.
	Owes bool

	// Wake is when it next has something to do, or zero. WakeOrder orders wakes at one time.
	Wake      time.Time
	WakeOrder int
	// Calling has the partners whose answers it waits for, sorted. By this the calls to make are found.
	Calling []string
	// Trace is the trace context of the last message that it took.
	Trace string

	// WholeBytes is the size of its last whole state, and AppendedBytes that of what was appended since.
	WholeBytes, AppendedBytes int
	// Entries counts its history, including what was dropped.
	Entries int
}

// Change is what one step writes with an instance. Any part may be empty.
type Change struct {
	// State replaces the instance's state or, with Append, is added to its end.
	State  []byte
	Append bool
	// History is added to the instance's history.
	History HistoryRecord
	// The records whose entries are all from DropFrom up to but not including DropTo are removed.
	DropFrom, DropTo int
}

// HistoryRecord has the entries of one step, which are numbered from First.
type HistoryRecord struct {
	First, Count int
	Time         time.Time
	Data         []byte
}

// InstanceQuery selects instances. A field that is zero selects all.
type InstanceQuery struct {
	Process, Status string
	// Calling is a partner's name.
	Calling string
	// Keys selects the instances that hold or have held any of them.
	Keys   []string
	Parent int64
	After  int64
	Limit  int
}

// Count is the number of instances of one version in one status.
type Count struct {
	Process, Version, Status string
	Instances                int
	// Owing is how many of them have Owes.
	Owing int
}

// Key is a correlation key of an instance.
type Key struct {
	Key  string
	Held bool
}

// Version is the files of a process, by the hash of their content.
type Version struct {
	Hash, Process string
	Files         []byte
}

// ListedVersion is a version without its files.
type ListedVersion struct {
	Hash, Process string
	// Latest is true of one version of each process.
	Latest bool
}

// Mark is a small value under a short name.
type Mark struct{ Name, Value string }

// Fate is what became of a message.
type Fate string

// The fates. Only Held is not final, though a dead message can be sent again.
const (
	Consumed Fate = "consumed"
	Held     Fate = "held"
	Dead     Fate = "dead"
	Refused  Fate = "refused"
	Ignored  Fate = "ignored"
)

// Message is a message that was sent to a process. One that was published and that nobody took has no Process.
type Message struct {
	// ID rises with the order of arrival.
	ID                 int64
	Process, Operation string
	Body               []byte
	// Request is true if its sender is owed a reply.
	Request bool
	// Outbound is true if it is instead one that the process sent to a partner, and gave up on.
	Outbound bool
	Trace    string
	Arrived  time.Time
	// Since is when it got its present fate.
	Fate  Fate
	Since time.Time
	// Instance is the one that it is addressed to, was held for, or was consumed by.
	Instance int64

	// While it is held, it is found under Address if it has one, and otherwise under each of its Keys.
	Keys    []string
	Address string
	// Keying tells the engine how Keys were computed.
	Keying string
	// Expires is when it has waited too long for an instance, or zero.
	Expires time.Time

	// Identities are what a repeat of it would have too.
	Identities []string
	// Original is the message that it repeats, if it is ignored for that.
	Original int64
	// Outcome is its reply, or the reason why it is refused or dead. It is nil until there is one.
	Outcome []byte
}

// MessageQuery selects messages. A field that is zero selects all.
type MessageQuery struct {
	Process string
	Fate    Fate
	After   int64
	Limit   int
	// WithoutBodies leaves each Body nil.
	WithoutBodies bool
}
