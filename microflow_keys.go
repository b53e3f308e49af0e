package segno

import (
	"encoding/hex"
	"maps"
	"strconv"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// repeatableKeys makes the idempotency keys of a microflow that may be run again from its start. Its branches may
// then take other turns, so a key comes from what the call sends, and not from when it is made.
type repeatableKeys struct {
	// seed is the same for each of those runs, or empty if there is only one.
	seed string
	// given has the keys by the interpreter's own, and made counts the calls that are alike.
	given map[string]string
	made  map[string]int
}

func (k *repeatableKeys) of(c interp.Call) string {
	if k.seed == "" {
		return c.Key
	}
	if k.given[c.Key] == "" {
		k.give(c.Key, k.next(c.Partner, c.Operation, []any{c.Message, c.At}))
	}
	return k.given[c.Key]
}

func (k *repeatableKeys) give(own, given string) {
	if k.given == nil {
		k.given = map[string]string{}
	}
	k.given[own] = given
}

func (k *repeatableKeys) next(partner, operation string, message expr.Value) string {
	if k.seed == "" {
		return ""
	}
	if k.made == nil {
		k.made = map[string]int{}
	}
	call := identityOf("call", string(correlation.NewKey(k.seed, partner, operation))+" "+string(expr.JSON(message)))
	k.made[call]++
	return hex.EncodeToString([]byte(identityOf(strconv.Itoa(k.made[call]), call)[:16]))
}

// inherit leaves as they are the keys that an earlier microflow has left in doubt.
func (k *repeatableKeys) inherit(doubts interp.Doubts) {
	for _, doubt := range doubts {
		if key, isKey := doubt.(string); isKey {
			k.give(key, key)
		}
	}
}

// asGiven returns a microflow's doubts with the keys that its partners have seen.
func (k *repeatableKeys) asGiven(doubts interp.Doubts) interp.Doubts {
	doubts = maps.Clone(doubts)
	for call, doubt := range doubts {
		if own, isKey := doubt.(string); isKey && k.given[own] != "" {
			doubts[call] = k.given[own]
		}
	}
	return doubts
}
