package generate

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
)

// Start is the time at which to start the clock: some deadlines of a process are a few seconds after it.
var Start = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// Parts is how many keys a set of an inner scope can have. They count from 1.
const Parts = 3

// Events makes what happens to the instances of a process. Each message and answer has a token of its own.
type Events struct {
	dice
	// failures is the chance, in percent, that a call fails.
	failures int
	tokens   int
}

// NewEvents returns a source of events.
func NewEvents(r *rand.Rand) *Events {
	return &Events{dice: dice{r}, failures: oneOf(dice{r}, 0, 5, 15, 40)}
}

// Message makes a message, or an input, for the instance whose own key is id. It has any keys that are given too.
// Now and then it is one that an operation's when turns away, or that its id takes for a repeat.
func (e *Events) Message(id int, keys ...correlation.Key) map[string]any {
	e.tokens++
	message := map[string]any{"token": e.tokens, "event": e.tokens, "wanted": e.Chance(85), "id": id, "part": 1 + e.IntN(Parts)}
	if e.Chance(25) {
		message["event"] = -e.IntN(2)
	}
	for _, key := range keys {
		set, text, _ := strings.Cut(string(key), "=")
		message[set], _ = strconv.Atoi(text)
	}
	return message
}

// Answer makes the outcome of a call: an answer, which nearly always has the keys that were sent, or a fault.
func (e *Events) Answer(sent expr.Value) (expr.Value, *expr.Fault) {
	e.tokens++
	request := sent.(map[string]any)
	answer := map[string]any{"token": e.tokens, "id": request["id"], "part": request["part"]}
	switch {
	case e.Chance(e.failures):
		return nil, &expr.Fault{Name: oneOf(e.dice, faults...), Data: answer}
	case e.Chance(5):
		answer["id"], answer["part"] = 0, 0
	}
	return answer, nil
}

// Pause returns a time to let pass, which may be none, and is on the scale of a process's timers.
func (e *Events) Pause() time.Duration {
	return oneOf[time.Duration](e.dice, 0, 500, 1000, 1000, 2000, 3000, 11_000) * time.Millisecond
}

// Token returns the token of a message, an answer or the data of a call's fault, or 0 if it has none.
func Token(v expr.Value) int {
	fields, _ := v.(map[string]any)
	token, _ := expr.Int(fields["token"])
	return token
}

// Place returns what tells a call from the others of its invoke. It is the same if the call is run again.
func Place(sent expr.Value) string { return expr.Text(sent.(map[string]any)["place"]) }
