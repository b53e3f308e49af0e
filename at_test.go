package segno_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
)

func TestAt(t *testing.T) {
	virtually(t, "is computed once, and outlasts a restart", func(t *testing.T) {
		calls := make(chan string, 9)
		shop := segno.Func(func(ctx context.Context, _ any) (any, error) {
			calls <- segno.CallOf(ctx).At
			return nil, &segno.Fault{Name: expr.Unavailable}
		})
		r := newRig(t, `
partners: {shop: }
variables: {url: "${input}"}
do:
  - flow:
      - {invoke: shop.notify, at: "${url}", retry: {attempts: 2, delay: 1m}}
      - sequence: [wait: 1s, assign: {url: other}]`, segno.Config{Partners: segno.Partners{"shop": shop}})
		id := r.start("https://shop.example/1")
		time.Sleep(2 * time.Second)
		r.restart()
		time.Sleep(time.Hour)
		r.wantStatus(id, segno.Faulted)
		if got := []string{<-calls, <-calls}; !slices.Equal(got, []string{"https://shop.example/1", "https://shop.example/1"}) {
			t.Errorf("called %v", got)
		}
	})
	for _, c := range []struct {
		binding string
		at      any
		fault   string
	}{
		{"{mock: }", "https://shop.example", ""},
		{"{mock: }", nil, expr.InvalidExpressionValue},
		{"{mock: }", " ", expr.InvalidExpressionValue},
		{"{file: " + t.TempDir() + "}", "https://shop.example", expr.Rejected},
	} {
		virtually(t, "by the kind of binding", func(t *testing.T) {
			r := newRig(t, "partners: {shop: "+c.binding+"}\ndo: [{invoke: shop.notify, at: '${input}'}]", segno.Config{})
			if id := r.start(c.at); c.fault == "" {
				r.wantStatus(id, segno.Completed)
			} else if got := r.wantStatus(id, segno.Faulted).Fault; got.Name != c.fault {
				t.Errorf("%s at %v: got %v, want %s", c.binding, c.at, got, c.fault)
			}
		})
	}
}
