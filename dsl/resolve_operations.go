package dsl

import (
	"time"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

var defaultHold = expr.Duration{Clock: 24 * time.Hour}

func (r *resolver) operations(n *source.Node) {
	r.process.Operations = map[string]*Operation{}
	r.declared = map[*Operation]*fields{}
	for _, e := range entriesOf(n) {
		op := r.operation(e.Key)
		r.declared[op] = nil
		if e.Value.Kind == source.Null {
			continue
		}
		if e.Value.Kind != source.Map {
			r.errorf(e.Key.Pos, "the operation %q must be empty or a map with %s, not %s",
				shorten(op.Name), list(operationForm.names(), "or"), describe(e.Value))
			continue
		}
		f := r.fields(e.Value, operationForm)
		r.declared[op] = f
		op.Request = f.isTrue("reply")
		op.ID, op.When = r.program(f.get("id"), r.messageView()), r.program(f.get("when"), r.messageView())
		op.Schema = r.schemas.read(f.get("schema"))
		op.HoldsRequests = f.has("hold")
		r.hold(op, f.get("hold"))
	}
}

// hold is needed before a message has an instance, so it can be computed only from constants.
func (r *resolver) hold(op *Operation, n *source.Node) {
	template := r.template(n)
	if template == nil {
		return
	}
	env := &source.ConstantEnv{Values: r.process.Constants}
	value, err := template.Eval(env)
	switch {
	case env.Missing != "":
	case env.Clock:
		r.errorf(n.Pos, "hold is a duration that can be computed from constants, but not from now()")
	case err != nil:
		r.errorf(n.Pos, "the duration of hold cannot be computed: %v", err)
	default:
		op.Hold, _ = r.literalDuration(n, "hold", value)
	}
}

// operation returns the operation that n names, making it on first use. A refused name gives one that belongs nowhere.
func (r *resolver) operation(n *source.Node) *Operation {
	name := r.name(n, "an operation")
	if name == "" {
		return &Operation{}
	}
	op := r.process.Operations[name]
	if op == nil {
		op = &Operation{Name: name, Pos: n.Pos, Hold: defaultHold}
		r.process.Operations[name] = op
	}
	return op
}

// inbound resolves a receive, an onMessage or an onEvent.
func (r *resolver) inbound(in *Inbound, f *fields, starts bool) {
	in.Pos, in.CreateInstance = f.at, starts
	in.Operation = r.operation(f.head())
	in.Operation.Receivers = append(in.Operation.Receivers, in)
	in.Into = intoName(f)
	in.Exchange = r.exchange(f.get("messageExchange"))
	r.process.StartsByMessage = r.process.StartsByMessage || starts
	r.inbounds[in], r.receivers = f, append(r.receivers, in)

	if isInstance(f.get("correlate")) {
		if starts {
			r.errorf(f.pos("correlate"), "correlate: instance cannot stand on a start activity: with createInstance there is no instance to address yet")
		}
		return
	}
	mode := Match
	if starts {
		mode = Join
	}
	in.Correlations = r.correlations(f.get("correlate"), in.Operation.Name, mode, false)
}

func (r *resolver) reply(k *Reply, f *fields) {
	k.Operation = r.operation(f.head())
	k.Operation.Request = true
	k.With = r.value(f.get("with"))
	k.Fault = r.fault(f.get("fault"))
	k.Exchange = r.exchange(f.get("messageExchange"))
	k.Correlations = r.correlations(f.get("correlate"), messageKind(k.Operation.Name, "reply"), Join, k.Fault != "")
}

func (r *resolver) exchange(n *source.Node) string {
	name := r.name(n, "a message exchange")
	if name != "" && r.exchanges.lookup(name) == nil {
		r.unknown(n.Pos, "messageExchange", name,
			"a message exchange must be declared under messageExchanges of the process or of a scope around this", r.exchanges.names)
	}
	return name
}
