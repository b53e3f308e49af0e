package main

import "testing"

func TestSavingAndComparingHistories(t *testing.T) {
	s := newSite(t, map[string]string{"order.yaml": orderProcess, "other.json": "{}"})
	d := s.serve("order.yaml", "--store", "memory")
	a, b := s.place(1), s.place(2)
	s.segno("send", "order.pay", `{"id": 2, "note": "\u001b[2J"}`)
	d.settled(b)
	s.match(s.segno("history", a, "--save", "a.json"), `\A\z`)
	s.match(s.segno("history", "--diff", "a.json", a), `\Ano difference in 1 step\n\z`)
	s.match(s.segno("history", "--diff", "a.json", b),
		`\A--- a.json\n\+\+\+ `+b+`\n- receive place ← \{"id":1\}\n\+ receive place ← \{"id":2\}\n +value.id: 1 → 2\n\+ receive pay [^\x1b\n]*\n\+ completed .*\n3 differences\n\z`)
	s.match(s.segno("history", "--diff", a, b, "--json"), `\A\{"differences":3,`)
	s.match(s.exits(1, "history", "--diff", "a.json", "other.json"), "other.json: it is not a saved history")
	s.match(s.exits(1, "history", "--diff", "a.json", "gone.json"), "gone.json")
	s.match(s.exits(1, "history", "--diff", "a.json", "9"), "notFound")
	s.match(s.exits(2, "history", "--diff", a), "two runs")
	s.match(s.exits(2, "history", "--diff", a, b, "--save", "b.json"), "cannot go with --diff")
}
