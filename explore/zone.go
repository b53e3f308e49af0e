package explore

import (
	"math"
	"slices"
)

// The search never picks the moment of an event. It keeps all moments that are possible as a zone: a bound on the
// difference between each pair of times. So an order of events is tried exactly if some timing leads to it.

// The times of a zone are the start of the test, that of the next event, and then one for each thing that is pending.
const (
	origin = iota
	present
	firstPending
)

// micros is a length of time. Nanoseconds would not reach as far as a process can wait.
type micros int64

// bound is "at most" or "less than" a length, in a form in which the tighter of two is the smaller.
type bound int64

const unbounded bound = math.MaxInt64

func atMost(length micros) bound   { return bound(length<<1 | 1) }
func lessThan(length micros) bound { return bound(length << 1) }

func (b bound) length() micros { return micros(b >> 1) }
func (b bound) strict() bool   { return b&1 == 0 }

func (b bound) plus(other bound) bound {
	if b == unbounded || other == unbounded {
		return unbounded
	}
	return b + other - (b|other)&1
}

// zone has the tightest bound on time i minus time j at i*size+j.
type zone struct {
	size   int
	bounds []bound
}

// startingZone has the present at the origin.
func startingZone() zone {
	return zone{firstPending, slices.Repeat([]bound{atMost(0)}, firstPending*firstPending)}
}

func (z zone) clone() zone       { return zone{z.size, slices.Clone(z.bounds)} }
func (z zone) at(i, j int) bound { return z.bounds[i*z.size+j] }

// require bounds time i minus time j, and reports whether any timing is left.
func (z zone) require(i, j int, b bound) bool {
	if z.at(j, i).plus(b) < atMost(0) {
		return false
	}
	if b >= z.at(i, j) {
		return true
	}
	for from := range z.size {
		if way := z.at(from, i).plus(b); way < z.at(from, j) {
			for to := range z.size {
				z.bounds[from*z.size+to] = min(z.at(from, to), way.plus(z.at(j, to)))
			}
		}
	}
	return true
}

// offset is a time, as so long after one of a zone's.
type offset struct {
	from int
	by   micros
}

// derive returns the zone of other times.
func (z zone) derive(times []offset) zone {
	next := zone{len(times), make([]bound, 0, len(times)*len(times))}
	for _, a := range times {
		for _, b := range times {
			next.bounds = append(next.bounds, z.at(a.from, b.from).plus(atMost(a.by-b.by)))
		}
	}
	return next
}

// allowLater drops the upper bounds of a time, and allowEarlier its lower bounds.
func (z zone) allowLater(i int) {
	for j := range z.size {
		if j != i {
			z.bounds[i*z.size+j] = unbounded
		}
	}
}

func (z zone) allowEarlier(j int) {
	for i := range z.size {
		if i != j {
			z.bounds[i*z.size+j] = unbounded
		}
	}
}

// includes reports whether every timing of another zone, of the same times, is one of this one's.
func (z zone) includes(other zone) bool {
	for i, b := range z.bounds {
		if b < other.bounds[i] {
			return false
		}
	}
	return true
}
