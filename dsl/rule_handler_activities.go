package dsl

// checkHandlerActivities holds that rethrow and compensate stand in handlers.
func (c *compiler) checkHandlerActivities() {
	for a := range ofKind[*Rethrow](c.process) {
		if enclosing(a, FaultScope) == nil {
			c.errorf(a.Pos, "rethrow may stand only in a fault handler, a catch or catchAll under faultHandlers").
				Suggestion = "to raise a fault here, use throw"
		}
	}
	for a := range ofKind[*Compensate](c.process) {
		if handlerOf(a) == nil {
			c.errorf(a.Pos, "compensate may stand only in a fault handler, a compensation handler or a termination handler "+
				"(faultHandlers, compensationHandler, terminationHandler)").Suggestion = "to undo from here, throw a fault"
		}
	}
}
