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

func TestAHoleInAtStaysOneValue(t *testing.T) {
	const odd, escaped, refused = "../../a b?x=1&y#", "..%2F..%2Fa%20b%3Fx%3D1%26y%23", expr.InvalidExpressionValue
	for _, c := range []struct {
		at    string
		input any
		want  string
	}{
		{"http://h/v1/c/${input}", odd, "http://h/v1/c/" + escaped},
		{"http://h?q=${input}", odd, "http://h?q=" + escaped},
		{"${base}/c/${input}/d?q=${input}", odd, "http://h/v1/c/" + escaped + "/d?q=" + escaped},
		{"${base}?q=/${input}", "..", "http://h/v1?q=/.."},
		{"${base}?q=${input}", "", "http://h/v1?q="},
		{"${base + '?a=1'}&q=${input}", odd, "http://h/v1?a=1&q=" + escaped},
		{"${'http'}://${'h:80'}/${input}", odd, "http://h:80/" + escaped},
		{"${input}", "http://h/a/b?c=%2F", "http://h/a/b?c=%2F"},
		{"${input}/c", "http://h/a%20b", "http://h/a%20b/c"},
		{"${base}${input}", "/a?b", "http://h/v1/a?b"},
		{"http://h/c/${input}", "..", refused},
		{"http://h/c/${input}/d", ".", refused},
		{"${base}/${input}", "", refused},
		{"${base}/${input}", nil, refused},
	} {
		virtually(t, c.at, func(t *testing.T) {
			calls := make(chan string, 1)
			shop := segno.Func(func(ctx context.Context, _ any) (any, error) {
				calls <- segno.CallOf(ctx).At
				return nil, nil
			})
			r := newRig(t, `
partners: {shop: }
variables: {base: "http://h/v1"}
do: [{invoke: shop.notify, at: "`+c.at+`"}]`, segno.Config{Partners: segno.Partners{"shop": shop}})
			id := r.start(c.input)
			if c.want == refused {
				if got := r.wantStatus(id, segno.Faulted).Fault; got.Name != refused || len(calls) > 0 {
					t.Errorf("%q: got %v after %d calls", c.input, got, len(calls))
				}
				return
			}
			r.wantStatus(id, segno.Completed)
			if got := <-calls; got != c.want {
				t.Errorf("called %s, want %s", got, c.want)
			}
		})
	}
}
