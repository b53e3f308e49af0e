package schedule_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno/expr/cron"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/schedule"
)

// machine is a clock that can be set and a sink that can fail. Its time begins at midnight.
type machine struct {
	*testing.T
	sync.Mutex
	skew time.Duration
	// down fails everything. inDoubt commits a delivery, and fails it all the same.
	down, inDoubt bool
	mark          string
	keys          map[string]bool
	ticks         []string
}

var errStore = errors.New("the store failed")

func (m *machine) set(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
}

func (m *machine) now() (now time.Time) {
	m.set(func() { now = time.Now().Add(m.skew) })
	return now
}

func (m *machine) store(do func() error) error {
	m.Lock()
	defer m.Unlock()
	if m.down {
		return errStore
	}
	return do()
}

func (m *machine) Deliver(_ context.Context, d partner.Delivery) (partner.Receipt, error) {
	return partner.Receipt{}, m.commit(d)
}

func (m *machine) commit(d partner.Delivery) error {
	return m.store(func() error {
		if body := d.Body.(map[string]any); !m.keys[d.Key] {
			m.ticks = append(m.ticks, fmt.Sprintf("%s+%d", body["time"].(time.Time).Format("15:04"), body["missed"]))
			m.keys[d.Key], m.mark = true, d.Mark
		}
		if m.inDoubt {
			return errStore
		}
		return nil
	})
}

func (m *machine) Mark(context.Context) (mark string, err error) {
	err = m.store(func() error { mark = m.mark; return nil })
	return mark, err
}

func (m *machine) SetMark(_ context.Context, mark string) error {
	return m.store(func() error { m.mark = cmp.Or(m.mark, mark); return nil })
}

func (m *machine) MessageLimit() int { return 1 << 20 }

// slowNode is a sink whose writes reach the store only after a while.
type slowNode struct {
	*machine
	delay time.Duration
}

func (n slowNode) Deliver(ctx context.Context, d partner.Delivery) (partner.Receipt, error) {
	if err := n.dawdle(ctx); err != nil {
		return partner.Receipt{}, err
	}
	return n.machine.Deliver(ctx, d)
}

func (n slowNode) SetMark(ctx context.Context, mark string) error {
	if err := n.dawdle(ctx); err != nil {
		return err
	}
	return n.machine.SetMark(ctx, mark)
}

func (n slowNode) dawdle(ctx context.Context) error {
	select {
	case <-time.After(n.delay):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (m *machine) start(text string) (stop func()) { return m.startOn(m, text) }

func (m *machine) startOn(sink partner.Sink, text string) (stop func()) {
	s, err := cron.Parse(text, time.UTC)
	if err != nil {
		m.Fatal(err)
	}
	ctx, cancel := context.WithCancel(m.Context())
	var running sync.WaitGroup
	running.Go(func() { schedule.New(s, m.now).Run(ctx, sink, slog.New(slog.DiscardHandler)) })
	synctest.Wait()
	// Keys are not kept for ever, so only the mark may be relied on.
	return func() { cancel(); running.Wait(); clear(m.keys) }
}

// after lets time pass, and checks the ticks since the last check.
func (m *machine) after(d time.Duration, want string) {
	m.Helper()
	time.Sleep(d)
	synctest.Wait()
	m.set(func() {
		if got := strings.Join(m.ticks, " "); got != want {
			m.Errorf("got %q, want %q", got, want)
		}
		m.ticks = nil
	})
}

func play(t *testing.T, test func(*machine)) {
	synctest.Test(t, func(t *testing.T) { test(&machine{T: t, keys: map[string]bool{}}) })
}

func TestEachTickComesOnceAcrossRestarts(t *testing.T) {
	play(t, func(m *machine) {
		stop := m.start("@hourly")
		m.after(time.Hour-time.Nanosecond, "")
		m.after(time.Nanosecond, "01:00+0")
		stop()
		stop = m.start("@hourly")
		m.after(time.Hour, "02:00+0")
		stop()
		m.after(210*time.Minute, "")
		m.start("@hourly")
		m.after(0, "05:00+2")
		m.after(30*time.Minute, "06:00+0")
	})
}

func TestAnIntervalCountsFromWhenItFirstRan(t *testing.T) {
	play(t, func(m *machine) {
		m.after(7*time.Minute, "")
		m.start("@every 1h")()
		m.after(90*time.Minute, "")
		m.start("@every 1h")
		m.after(time.Hour, "01:07+0 02:07+0")
	})
}

func TestSettingTheClock(t *testing.T) {
	play(t, func(m *machine) {
		stop := m.start("@hourly")
		m.after(150*time.Minute, "01:00+0 02:00+0")
		m.set(func() { m.skew = -2 * time.Hour })
		m.after(time.Hour, "")
		stop()
		m.start("@hourly")
		m.after(89*time.Minute, "")
		m.after(time.Minute, "03:00+0")
		m.set(func() { m.skew += 5 * time.Hour })
		m.after(10*time.Second, "08:00+4")
	})
}

func TestAFailingStoreLosesAndRepeatsNothing(t *testing.T) {
	play(t, func(m *machine) {
		m.down = true
		m.start("@hourly")
		m.after(90*time.Minute, "")
		m.set(func() { m.down, m.inDoubt = false, true })
		m.after(3*time.Hour, "01:00+0")
		m.set(func() { m.inDoubt = false })
		m.after(10*time.Second, "04:00+2")
	})
}

func TestNodesThatRaceAfterDowntimeCountEachTickOnce(t *testing.T) {
	for delay, want := range map[time.Duration]string{
		// The first node is heard, and the second then owes the one tick since.
		70 * time.Minute: "05:00+4 06:00+0",
		// The second is heard, and its message stands for the first's tick too.
		100 * time.Minute: "06:00+5",
	} {
		play(t, func(m *machine) {
			m.start("@hourly")()
			m.after(5*time.Hour, "")
			defer m.startOn(slowNode{m, delay}, "@hourly")()
			m.after(time.Hour, "")
			defer m.startOn(slowNode{m, 20 * time.Minute}, "@hourly")()
			m.after(50*time.Minute, want)
			m.after(100*time.Minute, "07:00+0 08:00+0")
		})
	}
}

func TestNodesAgreeOnWhenAnIntervalBegan(t *testing.T) {
	play(t, func(m *machine) {
		m.startOn(slowNode{m, 90 * time.Minute}, "@every 1h")
		m.after(7*time.Minute, "")
		m.start("@every 1h")
		m.after(4*time.Hour, "01:07+0 02:07+0 03:07+0 04:07+0")
	})
}
