package api

import (
	"encoding/json"
	"time"
)

// Milestone records that an instance got somewhere. It outlives the instance.
type Milestone struct {
	ID       string          `json:"id"`
	Time     time.Time       `json:"time"`
	Process  string          `json:"process"`
	Name     string          `json:"name"`
	Instance string          `json:"instance"`
	Data     json.RawMessage `json:"data"`
}

// Milestones is a page of milestones, in the order in which they were reached.
type Milestones struct {
	Milestones []Milestone `json:"milestones"`
	// Next is the after of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// MilestoneCounts has a count for each process and name.
type MilestoneCounts struct {
	Counts []MilestoneCount `json:"counts"`
}

// MilestoneCount is how often a process reached a milestone.
type MilestoneCount struct {
	Process string `json:"process"`
	Name    string `json:"name"`
	Count   int    `json:"count"`
}

// Durations describes the times that instances took from one milestone to another.
type Durations struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Count is how often one got from the first to the second, and Pending how many have reached only the first.
	Count   int `json:"count"`
	Pending int `json:"pending"`
	// Seconds is nil if Count is 0.
	Seconds *Spread `json:"seconds"`
	// Sampled is true if the median and the 95th percentile are those of a random million.
	Sampled bool `json:"sampled,omitempty"`
}

// Spread sums up some numbers.
type Spread struct {
	Min    float64 `json:"min"`
	Median float64 `json:"median"`
	Mean   float64 `json:"mean"`
	P95    float64 `json:"p95"`
	Max    float64 `json:"max"`
}
