package dsl

import "slices"

// starters returns the places through which a starts an instance, if it has createInstance.
func starters(a *Activity) []*Inbound {
	var all []*Inbound
	switch k := a.Kind.(type) {
	case *Receive:
		all = append(all, &k.Inbound)
	case *Pick:
		for _, arm := range k.Messages {
			all = append(all, &arm.Inbound)
		}
	}
	if len(all) == 0 || !all[0].CreateInstance {
		return nil
	}
	return all
}

// outermostWork collects the activities under a that have only scopes, sequences and flows around them.
func outermostWork(a *Activity, found []*Activity) []*Activity {
	switch k := a.Kind.(type) {
	case *Scope:
		return outermostWork(k.Body, found)
	case *Sequence, *Flow:
		for _, child := range a.Children() {
			found = outermostWork(child, found)
		}
		return found
	}
	return append(found, a)
}

// checkStarts holds that nothing runs before or beside a start activity, since there is no instance until its message
// comes (WS-BPEL's SA00056).
func (c *compiler) checkStarts(o order) {
	if !c.process.StartsByMessage {
		return
	}
	work := outermostWork(c.process.Root, nil)
	outermost := map[*Activity]bool{}
	for _, a := range work {
		outermost[a] = true
	}
	afterWork := o.following(work)

	const rule = "an activity with createInstance starts the instance, so it must come first"
	var starts []*Activity
	sound := !c.linksBroken
	for _, a := range c.process.Activities {
		if starters(a) == nil {
			continue
		}
		starts = append(starts, a)
		switch pos := c.written[a].pos("createInstance"); {
		case !outermost[a]:
			c.errorf(pos, "%s: a start activity may stand in a scope, a sequence or a flow, but not in a switch, a pick, a loop or a handler", rule)
		case afterWork[startOf(a)]:
			c.errorf(pos, "%s: no other activity may run before a start activity", rule).Suggestion = "move it to the top of do, or remove createInstance"
		default:
			continue
		}
		sound = false
	}
	if !sound {
		return
	}
	afterStart := o.following(starts)
	for _, a := range work {
		if starters(a) == nil && !afterStart[startOf(a)] && !afterWork[startOf(a)] {
			c.errorf(a.Pos, "this would run before the instance exists, beside the start activity on line %d: %s", starts[0].Pos.Line, rule).
				Suggestion = "put it after the start activity, in a sequence or with after"
		}
	}
}

// checkStartSets holds that a starting pick has no alarm, and that several start activities meet in one instance
// (WS-BPEL's SA00062 and SA00057).
func (c *compiler) checkStartSets() {
	var all []*Inbound
	activities := 0
	for _, a := range c.process.Activities {
		places := starters(a)
		if places == nil {
			continue
		}
		all = append(all, places...)
		activities++
		if pick, ok := a.Kind.(*Pick); ok {
			for _, alarm := range pick.Alarms {
				c.errorf(alarm.Pos, "a pick with createInstance cannot have an onAlarm: no alarm can run before a message starts the instance")
			}
		}
	}
	if activities > 1 && slices.ContainsFunc(all, func(in *Inbound) bool { return len(in.Correlations) > 0 }) {
		c.checkSharedSets(all)
	}
}

func (c *compiler) checkSharedSets(all []*Inbound) {
	const rule = "several start activities (createInstance) must all share a correlation set, and correlate with it as join"
	// uses counts, for each set, the places from the first on that have it.
	uses := map[*CorrelationSet]int{}
	for i, in := range all {
		f := c.inbounds[in]
		if f.has("correlate") && len(in.Correlations) == 0 {
			return
		}
		shared := false
		for _, use := range in.Correlations {
			if uses[use.Set] == i {
				uses[use.Set]++
				shared = true
			}
		}
		if !shared {
			c.errorf(f.pos("correlate"), "%s: this one shares none with the others", rule)
			return
		}
	}
	for _, in := range all {
		for _, use := range in.Correlations {
			if uses[use.Set] == len(all) && use.Mode != Join {
				c.errorf(c.inbounds[in].pos("correlate"), "%s: this one has %s: %s", rule, shorten(use.Set.Name), modeNames[use.Mode]).
					Suggestion = "write correlate: " + shorten(use.Set.Name)
			}
		}
	}
}
