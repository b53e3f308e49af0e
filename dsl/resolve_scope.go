package dsl

import "github.com/segno/segno/dsl/source"

func (r *resolver) scope(a *Activity, s *Scope) {
	own := r.declarationsOf(a)
	s.Timeout = r.duration(own.get("timeout"), "timeout")
	s.Retry = r.retry(own, nil)
	s.ExitOnStandardFault = r.exitOnStandardFault(a, own)
	defer r.variables.open()()
	defer r.visibleSets.open()()
	defer r.exchanges.open()()

	r.supply(a, s)
	if handlesTask(a) {
		r.supplyTask(a, s)
	}
	if s.Role == EventScope {
		r.eventInto(s, own)
	}
	r.declareVariables(s, own)
	if s.Role != InvokeScope {
		r.hoist(s, s.Body)
	}
	r.declareSets(s, own.get("correlationSets"))
	r.declareExchanges(a, s, own)
	if s.Role == EventScope {
		r.eventInbound(a, s)
	}

	r.activity(s.Body)
	for _, c := range s.Catches {
		r.catch(c)
	}
	for _, handler := range []*Activity{s.Compensation, s.Termination} {
		if handler != nil {
			r.activity(handler)
		}
	}
	for _, event := range s.OnEvents {
		r.activity(event.Do)
	}
	for _, alarm := range s.OnAlarms {
		alarm.When = r.when(r.written[alarm.Do], alarmForm)
		r.activity(alarm.Do)
	}

	switch s.Role {
	case ProcessScope:
		s.Result = r.value(own.get("output"))
	case IterationScope:
		s.Result = r.value(own.get("collect"))
	}
}

// declarationsOf returns the map that has a scope's declarations, if it can have any.
func (c *compiler) declarationsOf(a *Activity) *fields {
	switch {
	case hasRole(a, IterationScope):
		return c.written[a.Parent]
	case hasRole(a, ProcessScope, WrittenScope, EventScope):
		return c.written[a]
	}
	return nil
}

func (r *resolver) exitOnStandardFault(a *Activity, own *fields) bool {
	if own.has("exitOnStandardFault") {
		return own.isTrue("exitOnStandardFault")
	}
	for a = a.Parent; a != nil; a = a.Parent {
		if around, ok := a.Kind.(*Scope); ok {
			return around.ExitOnStandardFault
		}
	}
	return false
}

// eventInto comes before the scope's variables, so that their initial values can read the message.
func (r *resolver) eventInto(s *Scope, own *fields) {
	switch declared := own.get("variables").Get(intoName(own)); {
	case declared == nil && own.get("types").Get(intoName(own)) != nil:
	case declared == nil:
		r.into(s, own.get("into"))
	case declared.Kind != source.Null:
		r.errorf(declared.Pos, "%q gets the event's message, so it cannot have an initial value", intoName(own))
	}
}

// eventInbound resolves the onEvent, if it is one, that a scope belongs to. It sees the scope's own declarations.
func (r *resolver) eventInbound(a *Activity, s *Scope) {
	for _, event := range a.Parent.Kind.(*Scope).OnEvents {
		if event.Do != a {
			continue
		}
		r.inbound(&event.Inbound, r.written[a], false)
		uses := event.Correlations
		event.Correlations = nil
		for _, use := range uses {
			if use.Set.Scope == s {
				event.Own = append(event.Own, use)
			} else {
				event.Correlations = append(event.Correlations, use)
			}
		}
	}
}

func (r *resolver) declareExchanges(a *Activity, s *Scope, own *fields) {
	if r.hasDefaultExchange(a, s) {
		s.Exchanges = append(s.Exchanges, "")
	}
	for _, n := range r.names(own.get("messageExchanges"), "a message exchange") {
		s.Exchanges = append(s.Exchanges, n.Text)
		r.exchanges.declare(n.Text, s)
	}
}

func (r *resolver) hasDefaultExchange(a *Activity, s *Scope) bool {
	switch s.Role {
	case EventScope:
		return r.written[a].form == onEventForm
	case IterationScope:
		parallel := a.Parent.Kind.(*ForEach).Parallel
		if parallel == nil {
			return false
		}
		value, literal := parallel.Literal()
		return !literal || value != false
	}
	return s.Role == ProcessScope
}

func (r *resolver) catch(c *Catch) {
	f := r.written[c.Do]
	c.Faults = r.faults(f, "catch")
	c.Type, c.Into = r.faultType(f.get("type")), r.variableName(f.get("into"), "the variable after into")
	leave := r.variables.open()
	r.variables.declare("fault", &declaration{origin: supplied, pos: f.at, scope: c.Do.Kind.(*Scope)})
	c.When = r.condition(f.get("when"))
	leave()
	r.activity(c.Do)
}
