package segno

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestGatheringEndsOnAClockThatStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		new(inbox).gather(time.Second)
		if spent := time.Since(began); spent != 0 {
			t.Errorf("the clock moved by %v", spent)
		}
	})
}

func TestWhatIsTakenRousesNobody(t *testing.T) {
	in := &inbox{signal: make(chan struct{}, 1)}
	in.post(func(p *post) { p.drain = true })
	if !in.take(false).drain || len(in.signal) > 0 {
		t.Error("the post was not taken, or its signal was left")
	}
	if in.post(func(*post) {}); len(in.signal) == 0 {
		t.Error("a later post left no signal")
	}
}
