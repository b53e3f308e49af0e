package dsl

import (
	"cmp"
	"time"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

var defaultTimeout = expr.Constant(expr.Duration{Clock: 5 * time.Minute})

func (r *resolver) activity(a *Activity) {
	f := r.written[a]
	if f.has("suppressJoinFailure") {
		a.SuppressJoinFailure = f.isTrue("suppressJoinFailure")
	} else if a.Parent != nil {
		a.SuppressJoinFailure = a.Parent.SuppressJoinFailure
	}
	a.SuspendOnFault = r.suspendsOnFault(a, f)
	if !isWrapped(a) {
		r.linkEnds(a, f)
	}
	switch k := a.Kind.(type) {
	case *Scope:
		r.scope(a, k)
		return
	case *Flow:
		defer r.visibleLinks.open()()
		r.declareLinks(a, f.get("links"))
	case *Receive:
		r.inbound(&k.Inbound, f, f.isTrue("createInstance"))
	case *Reply:
		r.reply(k, f)
	case *Invoke:
		r.invoke(k, f)
	case *Send:
		r.send(k, f)
	case *Call:
		r.call(k, f)
	case *Task:
		r.task(k, f)
	case *Decide:
		k.Decision, k.With, k.Into = r.name(f.head(), "a decision table"), r.value(f.get("with")), intoName(f)
	case *Milestone:
		k.Name, k.With = r.name(f.head(), "a milestone"), r.value(f.get("with"))
	case *Assign:
		r.assign(k, f)
	case *Validate:
		r.validate(k, f)
	case *Switch:
		for i := range k.Cases {
			k.Cases[i].When = r.choice(r.written[k.Cases[i].Do].get("when"))
		}
	case *While:
		k.Condition = r.choice(f.head())
	case *RepeatUntil:
		k.Condition = r.choice(f.head())
	case *ForEach:
		r.forEach(k, f)
	case *Pick:
		for _, arm := range k.Messages {
			r.inbound(&arm.Inbound, r.written[arm.Do], f.isTrue("createInstance"))
		}
		for _, arm := range k.Alarms {
			arm.When = r.when(r.written[arm.Do], whenForm)
		}
	case *Wait:
		k.When = r.when(f, whenForm)
	case *Throw:
		k.Fault, k.With, k.Message = r.fault(f.head()), r.value(f.get("with")), r.value(f.get("message"))
	case *Log:
		k.Value = r.value(f.head())
	}
	for _, child := range a.Children() {
		r.activity(child)
	}
}

func (r *resolver) invoke(k *Invoke, f *fields) {
	k.Partner, k.Operation = r.endpoint(f)
	k.Signature = r.invoked(k.Partner, k.Operation, f)
	k.With, k.Into = r.value(f.get("with")), intoName(f)
	k.At = r.address(f.get("at"))
	k.Timeout = cmp.Or(r.duration(f.get("timeout"), "timeout"), defaultTimeout)
	k.Retry = r.retry(f, []string{expr.Unavailable, expr.Timeout})
	kind := messageKind(k.Partner, k.Operation)
	k.Correlations = r.correlations(f.get("correlate"), kind, Join, false)
	k.ResponseCorrelations = r.correlations(f.get("correlateResponse"), messageKind(kind, "response"), Join, false)
}

func (r *resolver) address(n *source.Node) *expr.Template {
	return r.literal(n, "at", "a URL that starts with http:// or https://", func(v expr.Value) bool {
		text, _ := v.(string)
		return isHTTPURL(text)
	}).AsURL()
}

func (r *resolver) forEach(k *ForEach, f *fields) {
	k.In = r.items(f.get("in")).AsList()
	k.From, k.To = r.whole(f.get("from"), "from", 0), r.whole(f.get("to"), "to", 0)
	k.Parallel = r.parallel(f.get("parallel"))
	k.CompleteAfter = r.whole(f.get("completeAfter"), "completeAfter", 0)
	k.SuccessfulOnly, k.Into = f.isTrue("successfulOnly"), intoName(f)

	const rule = "a forEach has either in (a list), or from and to"
	switch in, from, to := f.has("in"), f.has("from"), f.has("to"); {
	case in && (from || to):
		r.errorf(f.at, "%s, not both", rule)
	case !in && !from && !to:
		r.errorf(f.at, "%s, but this has neither", rule)
	case from && !to:
		r.errorf(f.at, "%s: this has from but is missing to", rule)
	case to && !from:
		r.errorf(f.at, "%s: this has to but is missing from", rule)
	}
	if f.has("collect") && !f.has("into") {
		r.errorf(f.pos("collect"), "collect needs into, the variable that gets the forEach's list of values")
	}
	if f.has("into") && !f.has("collect") {
		r.errorf(f.pos("into"), "into on a forEach needs collect, the value that each iteration adds to the list")
	}
	if k.SuccessfulOnly && !f.has("completeAfter") {
		r.errorf(f.pos("successfulOnly"), "successfulOnly needs completeAfter: it says which iterations completeAfter counts")
	}
}

var (
	defaultDelay  = expr.Constant(expr.Duration{Clock: time.Second})
	defaultFactor = expr.Constant(2)
)

func (r *resolver) retry(owner *fields, on []string) *Retry {
	n := owner.get("retry")
	if n == nil {
		return nil
	}
	// What the map lacks is reported on the line of retry, not on that of its first key.
	f := r.fields(&source.Node{Kind: source.Map, Pos: owner.pos("retry"), Entries: n.Entries}, retryForm)
	retry := &Retry{
		Attempts: r.whole(f.get("attempts"), "attempts", 1),
		Delay:    cmp.Or(r.duration(f.get("delay"), "delay"), defaultDelay),
		Factor:   cmp.Or(r.factor(f.get("factor")), defaultFactor),
		MaxDelay: r.duration(f.get("maxDelay"), "maxDelay"),
		On:       on,
	}
	if f.has("on") {
		retry.On = r.faults(f, "on")
	}
	return retry
}

// when resolves the WHEN after the first key of owner.
func (r *resolver) when(owner *fields, form *form) When {
	n, word := owner.head(), owner.form.head()
	if n == nil || n.Kind != source.Map {
		return When{For: r.duration(n, word).AsDelay()}
	}
	f := r.fields(n, form)
	if len(n.Entries) == 0 {
		r.errorf(owner.at, "%s must be a duration, or have %s", word, list(form.names(), "or"))
	}
	if f.has("for") && f.has("until") {
		r.errorf(f.entries[len(f.entries)-1].pos, "%s has either for (a duration) or until (a time), not both", word)
	}
	return When{
		For: r.duration(f.get("for"), "for").AsDelay(), Until: r.time(f.get("until")).AsDeadline(),
		RepeatEvery: r.duration(f.get("repeatEvery"), "repeatEvery").AsDelay(),
	}
}
