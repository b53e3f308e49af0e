package durability_test

import (
	"context"
	"math/rand/v2"
)

// pace ties the work to the upsets, so that each falls in the middle of it however fast or slow the machine is.
// The work ticks for each call and each accepted request, and can get only one turn ahead.
type pace struct {
	// share is the most ticks that a turn takes.
	share int
	ticks chan struct{}
	// free is closed once the work may run to its end, and sent once the clients have no more to send.
	free, sent chan struct{}
	// catches counts the turns in which both traps were sprung.
	catches int
	// A trap is set by putting in it what its catch is to wait for.
	callTrap, requestTrap chan chan struct{}
	caught                chan struct{}
}

// newPace is for work of at least so many ticks, which is to outlast so many turns.
func newPace(ticks, turns int) *pace {
	share := ticks / (turns + 2)
	return &pace{
		share: share, ticks: make(chan struct{}, share), free: make(chan struct{}), sent: make(chan struct{}),
		callTrap: make(chan chan struct{}, 1), requestTrap: make(chan chan struct{}, 1), caught: make(chan struct{}),
	}
}

// drive sets the clients going. What it returns lets the work run free, and waits for them.
func (p *pace) drive(jobs int, do func(int) error) (finish func() error) {
	var err error
	go func() {
		defer close(p.sent)
		err = inParallel(jobs, 16, do)
	}()
	return func() error {
		close(p.free)
		<-p.sent
		return err
	}
}

func (p *pace) tick(ctx context.Context) {
	select {
	case p.ticks <- struct{}{}:
	case <-p.free:
	case <-ctx.Done():
	}
}

// fallInto waits for the end of the turn if a trap is set, and reports whether it was.
func (p *pace) fallInto(ctx context.Context, trap chan chan struct{}) bool {
	select {
	case released := <-trap:
		select {
		case p.caught <- struct{}{}:
		case <-released:
		}
		select {
		case <-released:
		case <-ctx.Done():
		}
		return true
	default:
		return false
	}
}

// turn lets some work be done, and then catches a call that has taken effect and a request that has been accepted, each before
// its answer arrives. They stay caught until release is called. It gives up if the clients end, as they do with their context.
func (p *pace) turn(random *rand.Rand) (release func()) {
	released := make(chan struct{})
	release = func() { close(released) }
	for range p.share/2 + random.IntN(p.share/2) {
		select {
		case <-p.ticks:
		case <-p.sent:
			return release
		}
	}
	callTrap, requestTrap := p.callTrap, p.requestTrap
	for caught := 0; caught < 2; {
		select {
		case callTrap <- released:
			callTrap = nil
		case requestTrap <- released:
			requestTrap = nil
		case <-p.caught:
			caught++
		case <-p.ticks:
		case <-p.sent:
			return release
		}
	}
	p.catches++
	return release
}
