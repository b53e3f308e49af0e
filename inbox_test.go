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
