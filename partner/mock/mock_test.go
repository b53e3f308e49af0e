package mock_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/mock"
)

func template(t *testing.T, text string) *expr.Template {
	t.Helper()
	compiled, err := expr.CompileText(text, &expr.Context{Declared: func(name string) bool { return name == "message" }})
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestAnswersComeInOrderAndTheLastRepeats(t *testing.T) {
	p := mock.New(map[string][]mock.Answer{
		"quote": {
			{Fault: "soldOut", With: template(t, "${message.sku}"), Message: template(t, "no ${message.sku}")},
			{Reply: template(t, "${message.none}")},
			{Reply: template(t, "${message.sku}")},
		},
		"other": {{Reply: expr.Constant(1)}},
	}, nil)
	ask := func(operation string) (expr.Value, error) {
		return p.Call(t.Context(), partner.Call{Operation: operation, Message: map[string]any{"sku": "A"}})
	}
	for operation, want := range map[string]expr.Value{"other": 1, "unlisted": nil} {
		if got, err := ask(operation); got != want || err != nil {
			t.Errorf("%s: got %v, %v", operation, got, err)
		}
	}
	if _, err := ask("quote"); err == nil || *expr.AsFault(err, "") != (expr.Fault{Name: "soldOut", Message: "no A", Data: "A"}) {
		t.Errorf("first: got %#v", err)
	}
	if _, err := ask("quote"); err == nil || expr.AsFault(err, "").Name != expr.SelectionFailure {
		t.Errorf("second: got %v", err)
	}
	for range 2 {
		if got, err := ask("quote"); got != "A" || err != nil {
			t.Errorf("last: got %v, %v", got, err)
		}
	}
}

func TestDaysAreThoseOfTheZone(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Skip(err)
	}
	p := mock.New(map[string][]mock.Answer{"a": {{Takes: expr.Duration{Days: 1}}}}, berlin)
	_, takes, err := p.Script(partner.Call{Operation: "a", Time: time.Date(2030, 3, 30, 12, 0, 0, 0, time.UTC)})
	if takes != 23*time.Hour || err != nil {
		t.Errorf("the day on which clocks go forward takes %v, %v", takes, err)
	}
}

func TestAHoldUpIsThatOfTheNextAnswer(t *testing.T) {
	p := mock.New(map[string][]mock.Answer{"a": {{HeldUp: expr.Duration{Clock: time.Hour}}, {}}}, nil)
	call := partner.Call{Operation: "a"}
	for i, want := range []time.Duration{time.Hour, 0, 0} {
		heldUp := p.HoldUp(call)
		if _, takes, err := p.Script(call); heldUp != want || takes != 0 || err != nil {
			t.Errorf("call %d is held up for %v and takes %v: %v", i+1, heldUp, takes, err)
		}
	}
}

func TestCallWaitsUnlessCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := mock.New(map[string][]mock.Answer{"a": {{Reply: expr.Constant(1), Takes: expr.Duration{Clock: time.Hour}}}}, nil)
		call := partner.Call{Operation: "a", Time: time.Now()}
		if got, err := p.Call(t.Context(), call); got != 1 || err != nil || time.Since(call.Time) != time.Hour {
			t.Errorf("got %v, %v after %v", got, err, time.Since(call.Time))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := p.Call(ctx, call); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestEachAnswerIsGivenOnceToConcurrentCalls(t *testing.T) {
	answers := make([]mock.Answer, 100)
	for i := range answers {
		answers[i].Reply = expr.Constant(i)
	}
	p := mock.New(map[string][]mock.Answer{"a": answers}, nil)
	var given sync.Map
	var calls sync.WaitGroup
	for range answers {
		calls.Go(func() {
			answer, _, _ := p.Script(partner.Call{Operation: "a"})
			if _, again := given.LoadOrStore(answer, true); again {
				t.Errorf("answer %v was given twice", answer)
			}
		})
	}
	calls.Wait()
}
