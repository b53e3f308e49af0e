package dsl

// checkAddressing catches a forgotten correlate, which would leave the activity deaf to messages that carry a key.
func (c *compiler) checkAddressing() {
	for _, in := range c.receivers {
		f, sets := c.inbounds[in], in.Operation.Sets
		if len(sets) == 0 || in.CreateInstance || f.has("correlate") || f.isRefused("createInstance") {
			continue
		}
		c.errorf(in.Pos, "the correlation set %q has a key for %q, but this %s neither correlates nor starts: add correlate: %[1]s, "+
			"or correlate: instance to take only messages addressed to the instance's id",
			shorten(sets[0].Name), shorten(in.Operation.Name), f.form.head())
	}
}
