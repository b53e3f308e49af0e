package dsl

// scope returns a scope with the handlers that f has. A nil f gives it none.
func (c *compiler) scope(role Role, body *Activity, f *fields) *Scope {
	s := &Scope{Role: role, Body: body, Slots: map[string]int{}, Isolated: f.isTrue("isolated"), Final: f.isTrue("final"), Atomic: f.isTrue("atomic")}
	for _, item := range itemsOf(f.get("faultHandlers")) {
		e := c.entry(item, "a fault handler", catchForm, catchAllForm)
		if e == nil {
			continue
		}
		key := "do"
		if e.form == catchAllForm {
			key = "catchAll"
		}
		s.Catches = append(s.Catches, &Catch{Keep: e.isTrue("keep"), Do: c.listedHandler(FaultScope, e, key)})
	}
	if f.has("compensationHandler") {
		s.Compensation = c.handler(CompensationScope, f, "compensationHandler")
		s.Compensation.Kind.(*Scope).Isolated = s.Isolated
	}
	if f.has("terminationHandler") {
		s.Termination = c.handler(TerminationScope, f, "terminationHandler")
	}
	for _, item := range itemsOf(f.get("eventHandlers")) {
		switch e := c.entry(item, "an event handler", onEventForm, onAlarmEventForm); {
		case e == nil:
		case e.form == onEventForm:
			s.OnEvents = append(s.OnEvents, &OnMessage{Do: c.listedHandler(EventScope, e, "do")})
		default:
			s.OnAlarms = append(s.OnAlarms, &OnAlarm{Pos: e.at, Do: c.listedHandler(EventScope, e, "do")})
		}
	}
	return s
}

// handler returns the implicit scope around the list under key.
func (c *compiler) handler(role Role, f *fields, key string) *Activity {
	return &Activity{Pos: f.pos(key), Label: key, Implicit: true, Kind: c.scope(role, c.body(f, key), nil)}
}

// listedHandler returns the scope of an entry of faultHandlers or eventHandlers, which is a map of its own.
func (c *compiler) listedHandler(role Role, f *fields, key string) *Activity {
	a := &Activity{
		Pos: f.at, Name: c.name(f.get("name"), "an event handler"), Description: description(f), Label: headLabel(f), Implicit: true,
		Kind: c.scope(role, c.body(f, key), f),
	}
	c.written[a] = f
	return a
}

func (c *compiler) invokeScope(invoke *Activity, f *fields) *Activity {
	wrapper := *invoke
	wrapper.Implicit = true
	wrapper.Kind = c.scope(InvokeScope, invoke, f)
	c.written[&wrapper] = f
	return &wrapper
}

func (c *compiler) iteration(loop *Activity, f *fields) *Activity {
	if !f.has("do") && !f.has("collect") {
		c.errorf(f.at, "a forEach is missing the required key %q: %s", "do", activities.wants)
	}
	return &Activity{
		Pos: loop.Pos, Name: loop.Name, Label: "iteration", Implicit: true,
		Kind: c.scope(IterationScope, c.body(f, "do"), f),
	}
}
