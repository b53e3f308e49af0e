package store

import "time"

// Milestone records that an instance got somewhere. It never changes, and outlives the instance.
type Milestone struct {
	// ID rises with the order of reaching.
	ID            int64
	Instance      int64
	Process, Name string
	Time          time.Time
	Data          []byte
	// Terms are what it is found by. They may have any bytes and any length, and may repeat.
	Terms []string
}

// MilestoneQuery selects the milestones that match all its fields. A field that is zero selects all.
type MilestoneQuery struct {
	Process, Name string
	Instance      int64
	// Terms selects the milestones that have all of them.
	Terms []string
	// From and To select the times from the one up to but not including the other.
	From, To time.Time
	After    int64
	Limit    int
	// WithoutData leaves each Data nil.
	WithoutData bool
}

// Spans reports whether From and To select a time.
func (q MilestoneQuery) Spans(t time.Time) bool {
	return (q.From.IsZero() || !t.Before(q.From)) && (q.To.IsZero() || t.Before(q.To))
}

// MilestoneCount is the number of milestones of one name in one process.
type MilestoneCount struct {
	Process, Name string
	Count         int
}
