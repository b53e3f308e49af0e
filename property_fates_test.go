package segno_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// fates follows each message. It checks that a final fate never changes, that a message is received once if it
// is consumed and otherwise never, that like messages are received in order, and that a request gets one reply.
type fates struct {
	*generate.Case
	all     []*followed
	byID    map[string]*followed
	byToken map[int]*followed
	// dead has the ids of the messages that are dead now.
	dead []string
	// lastOfKind has the token of the last message received of each kind.
	lastOfKind map[string]int
}

type followed struct {
	segno.Receipt
	operation string
	body      map[string]any
	// kind is the same for messages that the same activities would take.
	kind     string
	receiver string
	reply    *segno.Reply
	// resending is true from a Resend until its outcome has been seen, and wasResent from then on too.
	resending, wasResent bool
	// original is the request that this one repeats. abandoned is true if the engine closed before that had its reply.
	original  *followed
	abandoned bool
}

func newFates(c *generate.Case) *fates {
	return &fates{Case: c, byID: map[string]*followed{}, byToken: map[int]*followed{}, lastOfKind: map[string]int{}}
}

func (f *fates) isRequest(m *followed) bool { return f.Compiled.Operations[m.operation].Request }

func (f *fates) sent(receipt segno.Receipt, operation string, body map[string]any, to string) {
	if receipt.Message == "" || f.byID[receipt.Message] != nil {
		f.Failf("the message has no id of its own: %+v", receipt)
	}
	keys := maps.Clone(body)
	delete(keys, "token")
	delete(keys, "event")
	m := &followed{Receipt: receipt, operation: operation, body: body, kind: fmt.Sprintf("%q %q %v", operation, to, keys)}
	op := f.Compiled.Operations[operation]
	wanted := op.When == nil || body["wanted"] == true
	for _, earlier := range f.all {
		accepted := earlier.Fate != segno.Refused && earlier.Fate != segno.Ignored
		if wanted && op.ID != nil && accepted && earlier.operation == operation && earlier.body["event"] == body["event"] {
			m.original = earlier
		}
	}
	if ignorable := !wanted || m.original != nil; ignorable != (receipt.Fate == segno.Ignored) {
		f.Failf("the message %s is %s, though whether it is unwanted or a repeat is %t", receipt.Message, receipt.Fate, ignorable)
	}
	f.all, f.byID[receipt.Message], f.byToken[generate.Token(body)] = append(f.all, m), m, m
}

func (f *fates) resent(id string) {
	if m := f.byID[id]; m != nil {
		m.resending, m.wasResent = true, true
	}
}

// restarted gives up on the repeats that wait for a reply, as their senders were told that the engine closed.
func (f *fates) restarted() {
	for _, m := range f.all {
		m.abandoned = m.abandoned || m.original != nil && m.reply == nil
		if m.Fate == segno.Held {
			f.Reach("a restart with a message held")
		}
	}
}

func (f *fates) observe(entries []segno.Entry, replies []segno.Reply, messages []segno.Message) {
	for _, e := range entries {
		if e.Kind != interp.EntryStarted && e.Kind != interp.EntryCompleted && e.Kind != interp.EntryLogged {
			f.Notef("      %s: %v %s (line %d) %s %v %v", e.Instance, e.Kind, e.Activity.Label, e.Activity.Pos.Line, e.Text, e.Value, e.Fault)
		}
		if e.Kind == interp.EntryReceived {
			f.received(generate.Token(e.Value.Raw()), e.Instance)
		}
	}
	for _, reply := range replies {
		m := f.byID[reply.Message]
		if m.reply != nil || !f.isRequest(m) {
			f.Failf("the message %s has a reply too many: %+v", reply.Message, reply)
		}
		if m.reply = &reply; reply.Fault != nil {
			f.Reach("a reply with a fault")
		}
	}
	inbound := 0
	f.dead = nil
	for _, stored := range messages {
		if stored.Fate == segno.Dead {
			f.dead = append(f.dead, stored.ID)
		}
		if !stored.Outbound {
			inbound++
			f.update(f.byID[stored.ID], stored)
		}
	}
	if inbound != len(f.all) {
		f.Failf("%d messages were sent, and %d can be looked up", len(f.all), inbound)
	}
}

func (f *fates) received(token int, instance string) {
	m := f.byToken[token]
	if m.receiver != "" {
		f.Failf("the message %s was received by instance %s, and again by %s", m.Message, m.receiver, instance)
	}
	if m.receiver = instance; m.wasResent {
		return
	}
	if f.lastOfKind[m.kind] > token {
		f.Failf("the message %s was overtaken by a later one with the same keys", m.Message)
	}
	f.lastOfKind[m.kind] = token
}

func (f *fates) update(m *followed, stored segno.Message) {
	if m.Fate != stored.Fate {
		f.Notef("      message %s is %s", m.Message, stored.Fate)
		if m.Fate != segno.Held && !m.resending || stored.Fate == segno.Ignored || stored.Fate == segno.Refused && !f.isRequest(m) {
			f.Failf("the message %s was %s, and is now %s", m.Message, m.Fate, stored.Fate)
		}
		f.Reach(fmt.Sprintf("%s, then %s", m.Fate, stored.Fate))
	}
	m.Fate, m.Instance, m.resending = stored.Fate, stored.Instance, false
	f.Reach(string(m.Fate))
	if m.receiver != "" && (m.Fate != segno.Consumed || m.Instance != m.receiver) {
		f.Failf("instance %s received the message %+v", m.receiver, m.Receipt)
	}
	if hasReason := stored.Reason != nil; hasReason != (m.Fate == segno.Refused || m.Fate == segno.Dead) {
		f.Failf("the message %s is %s, for the reason %v", m.Message, m.Fate, stored.Reason)
	}
	if m.Fate == segno.Refused {
		f.Reach("refused as " + stored.Reason.Name)
	}
}

// finish is for when nothing more can happen. inputOf returns the token of an instance's input.
func (f *fates) finish(inputOf func(instance string) int) {
	for _, m := range f.all {
		// An instance may end before its start activity has run.
		started := m.Fate == segno.Consumed && slices.Contains(f.Process.Starts, m.operation) && inputOf(m.Instance) == generate.Token(m.body)
		switch {
		case m.Fate == segno.Held:
			f.Failf("the message %s is held for ever", m.Message)
		case m.Fate == segno.Consumed && m.receiver == "" && !started:
			f.Failf("the message %s was consumed, and never received", m.Message)
		case !f.isRequest(m) || m.abandoned:
		case m.reply == nil:
			f.Failf("the request %s was never answered", m.Message)
		case m.original != nil:
			f.Reach("a repeated request")
			if first := m.original.reply; first.Value.String() != m.reply.Value.String() || !reflect.DeepEqual(first.Fault, m.reply.Fault) {
				f.Failf("the request %s was answered with %+v, and its repeat with %+v", m.original.Message, *first, *m.reply)
			}
		}
	}
}
