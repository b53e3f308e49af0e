package segno_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/store/memory"
)

func TestANearMissIsRefusedOnlyIfItCanHardlyBeAnotherWord(t *testing.T) {
	for _, c := range []struct{ listed, invoked, want string }{
		{"getorder", "getOrder", "refused"},
		{"erfund", "refund", "refused"},
		{"refudn", "refund", "refused"},
		{"reffund", "refund", "refused"},
		{"ordr", "order", "refused"},
		{"get", "set", "warned"},
		{"unlock", "lock", "warned"},
		{"getOrders", "getOrder", "warned"},
		{"getOrder", "getOrders", "warned"},
		{"form", "from", "warned"},
		{"step12", "step21", "warned"},
		{"charge", "refund", "accepted"},
	} {
		var log strings.Builder
		process := parse(t, "partners: {bank: {mock: {"+c.listed+": {reply: 1}}}}\ndo: [invoke: bank."+c.invoked+"]")
		engine, err := segno.New(segno.Config{Processes: []*segno.Process{process}, Store: memory.New(), Logger: slog.New(slog.NewTextHandler(&log, nil))})
		got := "refused"
		if err == nil {
			engine.Close()
			if got = "accepted"; strings.Contains(log.String(), "may be misspelt") {
				got = "warned"
			}
		}
		if got != c.want {
			t.Errorf("%s beside %s is %s (%v), want %s", c.listed, c.invoked, got, err, c.want)
		}
	}
}
