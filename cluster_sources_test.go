package segno_test

import (
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/partner"
)

func TestClusterKeepsTheMarkOfTheNodeThatCameFirst(t *testing.T) {
	_, nodes := newNodes(t, 2, "do: []", segno.Config{})
	wantMark := func(what, want string) {
		t.Helper()
		mark, err := nodes[0].Sink("clock", "p", "").Mark(t.Context())
		nodes[0].must(err)
		wantSame(t, what, mark, want)
	}
	for i, mark := range []string{"1", "0"} {
		nodes[i].must(nodes[i].Sink("clock", "p", "").SetMark(t.Context(), mark))
	}
	wantMark("the mark after two nodes have set a first one", "1")
	for i, mark := range []string{"3", "2"} {
		_, err := nodes[i].Sink("clock", "p", "").Deliver(t.Context(), partner.Delivery{Key: "after 1", Mark: mark})
		nodes[i].must(err)
	}
	wantMark("the mark after a repeat", "3")
	wantSame(t, "the number of instances", nodes[0].count(""), 1)
}
