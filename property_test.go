package segno_test

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/sqlite"
)

// TestEveryMessageHasOneFate runs a few instances of generated processes through random messages, commands,
// pauses and restarts. property_fates_test.go has what must hold.
func TestEveryMessageHasOneFate(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		generate.Check(t, 600, []string{
			"consumed", "dead", "refused", "ignored", "held, then consumed", "held, then dead", "held, then refused", "dead, then held",
			"refused as duplicate", "refused as noInstance", "a repeated request", "a reply with a fault", "a restart with a message held",
			"completed", "faulted", "cancelled", "terminated", "suspended",
		}, func(c *generate.Case) { newStage(t.Context(), c, memory.New()).play() })
	})
}

func TestEveryMessageHasOneFateOnSQLite(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		generate.Check(t, 60, []string{"consumed", "dead", "held, then consumed", "a restart with a message held"}, func(c *generate.Case) {
			db, err := sqlite.Open(filepath.Join(t.TempDir(), "segno.db"))
			c.Must(err)
			defer db.Close()
			newStage(t.Context(), c, db).play()
		})
	})
}

// stage is an engine that runs one case.
type stage struct {
	*generate.Case
	ctx    context.Context
	config segno.Config
	engine *segno.Engine
	fates  *fates
	// family is nil unless the process has the business extensions.
	family *family

	// mu guards what the engine's goroutine uses.
	mu      sync.Mutex
	now     time.Time
	answers *generate.Events
	entries []segno.Entry
	replies []segno.Reply
}

func newStage(ctx context.Context, c *generate.Case, db store.Store) *stage {
	s := &stage{Case: c, ctx: ctx, fates: newFates(c), now: generate.Start, answers: generate.NewEvents(rand.New(rand.NewPCG(c.Uint64(), 0)))}
	s.config = segno.Config{
		Processes: []*segno.Process{c.Compiled}, Store: db, Logger: slog.New(slog.DiscardHandler), SequentialIDs: true,
		Limits:    segno.Limits{Concurrency: 1 + c.IntN(8)},
		Now:       func() time.Time { s.mu.Lock(); defer s.mu.Unlock(); return s.now },
		OnHistory: func(e segno.Entry) { s.mu.Lock(); defer s.mu.Unlock(); s.entries = append(s.entries, e) },
		OnReply:   func(r segno.Reply) { s.mu.Lock(); defer s.mu.Unlock(); s.replies = append(s.replies, r) },
	}
	if len(c.Compiled.Partners[generate.Partner].Operations) > 0 {
		s.config.Partners = segno.Partners{generate.Partner: s}
	}
	return s
}

func (s *stage) play() {
	s.open()
	defer func() { s.engine.Close() }()

	restarts := []int{0, 10, 50}[s.IntN(3)]
	for range 5 + s.IntN(40) {
		s.anyEvent()
		if s.settle(); s.Chance(restarts) {
			s.restart()
		}
	}
	s.endAll()
	// What is left is holds to expire, and calls that were in line.
	for next := s.settle(); !next.IsZero(); next = s.settle() {
		s.pause(next.Sub(s.now))
	}
	s.fates.finish(func(instance string) int { return generate.Token(s.instance(instance).Variables["input"].Raw()) })
}

// Script implements partner.Scripted.
func (s *stage) Script(call partner.Call) (expr.Value, time.Duration, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	answer, fault := s.answers.Answer(call.Message)
	takes := s.answers.Pause() / 4
	if fault != nil {
		return nil, takes, fault
	}
	return answer, takes, nil
}

// Call implements partner.Partner.
func (s *stage) Call(_ context.Context, call partner.Call) (expr.Value, error) {
	answer, _, err := s.Script(call)
	return answer, err
}

func (s *stage) open() {
	engine, err := segno.New(s.config)
	s.Must(err)
	s.engine = engine
	s.settle()
}

func (s *stage) restart() {
	s.Notef("restart")
	s.Must(s.engine.Close())
	s.fates.restarted()
	if s.Chance(30) {
		s.pause(s.Pause())
	}
	s.open()
}

// pause moves the clock while the engine sleeps, which it does until the next event. So a seed always plays alike.
func (s *stage) pause(d time.Duration) {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = s.now.Add(d)
	s.Notef("the clock moves to %v", s.now.Sub(generate.Start))
}

// settle lets the engine do all that it can, and has that checked. It returns when something is next due.
func (s *stage) settle() time.Time {
	next, err := s.engine.Settle(s.ctx)
	s.Must(err)
	messages, err := s.engine.Messages(s.ctx, segno.MessageFilter{})
	s.Must(err)
	s.mu.Lock()
	entries, replies := s.entries, s.replies
	s.entries, s.replies = nil, nil
	s.mu.Unlock()
	if s.fates.observe(entries, replies, messages); s.family != nil {
		s.family.observe(entries)
	}
	return next
}

func (s *stage) anyEvent() {
	live, operations := s.live(), s.Process.Operations
	if s.Chance(40) {
		// The engine has not seen this time yet when the event comes.
		s.pause(s.Pause())
	}
	switch {
	case len(live) == 0 && s.Chance(70) || s.Chance(15):
		s.startOne()
	case len(live) > 0 && s.Chance(12):
		s.command(live[s.IntN(len(live))].ID, interp.Commands[s.IntN(len(interp.Commands))])
	case len(s.fates.dead) > 0 && (len(live) > 0 || s.Chance(20)) && s.Chance(40):
		id := s.fates.dead[s.IntN(len(s.fates.dead))]
		s.Notef("resend %s", id)
		s.fates.resent(id)
		_, err := s.engine.Resend(s.ctx, id)
		s.tolerate(err)
	case len(live) > 0 && s.Chance(45):
		s.oblige(s.instance(live[s.IntN(len(live))].ID))
	case len(operations) > 0 && s.Chance(80):
		var to string
		if s.Chance(20) {
			to = []string{"1", "2", "3"}[s.IntN(3)]
		}
		s.send(operations[s.IntN(len(operations))], s.Message(s.anyKey()), to)
	}
}

// anyKey returns one of so few keys that instances and messages often meet.
func (s *stage) anyKey() int { return 1 + s.IntN(3) }

func (s *stage) startOne() {
	if starts := s.Process.Starts; len(starts) > 0 {
		s.send(starts[s.IntN(len(starts))], s.Message(s.anyKey()), "")
		return
	}
	input := s.Message(s.anyKey())
	s.Notef("start %v", input)
	_, err := s.engine.Start(s.ctx, generate.Name, input)
	s.Must(err)
}

// oblige sends an instance a message that it waits for, or repairs it.
func (s *stage) oblige(in *segno.Instance) {
	if in.Status == segno.Suspended {
		s.command(in.ID, []interp.Command{interp.Resume, interp.Retry, interp.Skip, interp.Fail}[s.IntN(4)])
	} else if wait := in.WaitingFor[s.IntN(len(in.WaitingFor))]; wait.Operation != "" {
		var to string
		if len(wait.Keys) == 0 {
			to = in.ID
		}
		s.send(wait.Operation, s.Message(s.anyKey(), wait.Keys...), to)
	} else if wait.Task != "" {
		s.family.complete(wait.Task)
	}
}

func (s *stage) send(operation string, message map[string]any, to string) {
	var options []segno.Option
	if to != "" {
		options = append(options, segno.To(to))
	}
	receipt, err := s.engine.Send(s.ctx, generate.Name, operation, message, options...)
	s.Notef("send %s %v to %q: %+v %v", operation, message, to, receipt, err)
	s.tolerate(err)
	if (err != nil) != (receipt.Fate == segno.Refused) {
		s.Failf("the message is %s, and the error is %v", receipt.Fate, err)
	}
	s.fates.sent(receipt, operation, message, to)
}

func (s *stage) command(instance string, command interp.Command) {
	s.Notef("%s %s", command, instance)
	s.tolerate(s.engine.Command(s.ctx, instance, command))
}

// tolerate fails on any error but a refusal.
func (s *stage) tolerate(err error) {
	if _, isFault := errors.AsType[*segno.Fault](err); !isFault && !errors.Is(err, segno.ErrNotAllowed) {
		s.Must(err)
	}
}

func (s *stage) instance(id string) *segno.Instance {
	in, err := s.engine.Instance(s.ctx, id)
	s.Must(err)
	return in
}

func (s *stage) live() (live []segno.Summary) {
	all, err := s.engine.List(s.ctx, segno.Filter{})
	s.Must(err)
	for _, in := range all {
		if s.Reach(string(in.Status)); !in.Status.Ended() {
			live = append(live, in)
		}
	}
	return live
}

// endAll cancels or terminates instances until none is left, as the messages of one that ends may start another.
func (s *stage) endAll() {
	for live := s.live(); len(live) > 0; live = s.live() {
		s.command(live[s.IntN(len(live))].ID, []interp.Command{interp.Cancel, interp.Cancel, interp.Terminate}[s.IntN(3)])
		s.pause(s.Pause())
		s.settle()
	}
}
