package dsl

func (r *resolver) scope(a *Activity, s *Scope) {
	// own is the map that has the scope's declarations, if it can have any.
	var own *fields
	if s.Role == ProcessScope || s.Role == WrittenScope {
		own = r.written[a]
		s.Timeout = r.duration(own.get("timeout"), "timeout")
		s.Retry = r.retry(own, nil)
	}
	defer r.variables.open()()
	defer r.visibleSets.open()()
	defer r.exchanges.open()()

	r.supply(a, s)
	r.declareVariables(s, own.get("variables"))
	if s.Role == EventScope {
		r.into(s, r.written[a].get("into"))
	}
	if s.Role != InvokeScope {
		r.hoist(s, s.Body)
	}
	r.declareSets(s, own.get("correlationSets"))
	r.declareExchanges(a, s, own)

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
		r.inbound(&event.Inbound, r.written[event.Do], false)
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
		s.Result = r.value(r.written[a.Parent].get("collect"))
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
	leave := r.variables.open()
	r.variables.declare("fault", &declaration{origin: supplied, pos: f.at, scope: c.Do.Kind.(*Scope)})
	c.When = r.condition(f.get("when"))
	leave()
	r.activity(c.Do)
}
