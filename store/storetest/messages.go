package storetest

import (
	"errors"

	"github.com/segno/segno/store"
)

func messages(s suite) {
	a := store.Message{
		ID: 2, Process: "p", Operation: "op", Body: []byte("a\x00"), Arrived: day(1), Fate: store.Dead, Instance: 3,
		Keys: []string{"k\x00", "l"}, Address: "=3", Identities: []string{"i\x00", "j"}, Original: 1, Request: true, Trace: "trace",
		Since: day(2), Keying: "\x00\xff", Outcome: []byte{0}, Outbound: true,
	}
	b := store.Message{ID: 4, Process: "p", Fate: store.Consumed, Identities: []string{"i\x00"}}
	c := store.Message{ID: 6, Process: "q", Fate: store.Dead, Identities: []string{"i\x00"}}
	s.update(func(tx store.Tx) {
		s.ok(errors.Join(tx.PutMessage(a), tx.PutMessage(b), tx.PutMessage(c), tx.PutMessage(a)))
		s.want(b)(tx.Original("p", "i\x00"))
		s.want(a)(tx.Original("p", "j"))
		s.want(store.Message{})(tx.Original("p", "i"))
		instance, message, err := tx.LastIDs()
		s.want([]int64{0, 6})([]int64{instance, message}, err)
	})
	s.view(func(r store.Reader) {
		s.want(a)(r.Message(2))
		s.want(store.ErrNotFound)(r.Message(3))
		s.want([]store.Message{a, b})(r.Messages(store.MessageQuery{Process: "p"}))
		s.want([]store.Message{a, c})(r.Messages(store.MessageQuery{Fate: store.Dead}))
		s.want([]store.Message{b})(r.Messages(store.MessageQuery{After: 2, Limit: 1}))
		a.Body = nil
		s.want([]store.Message{a})(r.Messages(store.MessageQuery{Process: "p", Fate: store.Dead, WithoutBodies: true}))
	})
}

func held(s suite) {
	pay := store.Message{ID: 1, Process: "p", Operation: "pay", Fate: store.Held, Keys: []string{"k", "l"}, Expires: day(3)}
	ship := store.Message{ID: 2, Process: "p", Operation: "ship", Fate: store.Held, Keys: []string{"k"}, Expires: day(2)}
	addressed := store.Message{ID: 3, Process: "p", Operation: "pay", Fate: store.Held, Keys: []string{"k"}, Address: "=1"}
	none := store.Message{}
	s.update(func(tx store.Tx) {
		s.ok(errors.Join(tx.PutMessage(pay), tx.PutMessage(ship), tx.PutMessage(addressed), tx.PutMessage(pay)))
	})
	s.update(func(tx store.Tx) {
		s.want(pay)(tx.NextHeld("p", "k", "", 0))
		s.want(pay)(tx.NextHeld("p", "l", "pay", 0))
		s.want(ship)(tx.NextHeld("p", "k", "", 1))
		s.want(ship)(tx.NextHeld("p", "k", "ship", 0))
		s.want(none)(tx.NextHeld("p", "k", "pay", 1))
		s.want(none)(tx.NextHeld("q", "k", "", 0))
		s.want(addressed)(tx.NextHeld("p", "=1", "pay", 0))
		s.want(2)(tx.CountHeld("p", "pay"))
		s.want(ship)(tx.NextExpiry())

		pay.Keys = []string{"k", "m"}
		s.ok(tx.PutMessage(pay))
		s.want(none)(tx.NextHeld("p", "l", "pay", 0))
		s.want(pay)(tx.NextHeld("p", "m", "pay", 0))

		pay.Fate, ship.Fate = store.Consumed, store.Dead
		s.ok(errors.Join(tx.PutMessage(pay), tx.PutMessage(ship)))
		s.want(none)(tx.NextHeld("p", "k", "", 0))
		s.want(none)(tx.NextHeld("p", "l", "pay", 0))
		s.want(1)(tx.CountHeld("p", "pay"))
		s.want(none)(tx.NextExpiry())
	})
}
