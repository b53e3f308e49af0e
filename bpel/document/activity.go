package document

import "slices"

var activities = map[string]bool{
	"assign": true, "compensate": true, "compensateScope": true, "empty": true, "exit": true, "extensionActivity": true,
	"flow": true, "forEach": true, "if": true, "invoke": true, "opaqueActivity": true, "pick": true, "receive": true,
	"repeatUntil": true, "reply": true, "rethrow": true, "scope": true, "sequence": true, "throw": true,
	"validate": true, "wait": true, "while": true,
}

// IsActivity reports whether the element is an activity.
func (e *Element) IsActivity() bool { return e != nil && activities[e.Kind] }

// Activities returns the children that are activities.
func (e *Element) Activities() []*Element {
	if e == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Children), func(child *Element) bool { return !child.IsActivity() })
}

// Activity returns the first child that is an activity, or nil.
func (e *Element) Activity() *Element {
	if all := e.Activities(); len(all) > 0 {
		return all[0]
	}
	return nil
}

// Starts reports whether the element is a receive, a pick or a pick's onMessage that creates an instance.
func (e *Element) Starts() bool {
	if e.Is("onMessage") {
		e = e.Parent
	}
	return e.Is("receive", "pick") && e.Yes("createInstance")
}

// Inherited returns a yes/no attribute such as suppressJoinFailure, from the nearest element that has it, e first.
func (e *Element) Inherited(attribute string) bool {
	for ; e != nil; e = e.Parent {
		if e.Has(attribute) {
			return e.Yes(attribute)
		}
	}
	return false
}
