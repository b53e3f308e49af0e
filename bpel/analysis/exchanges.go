package analysis

import "github.com/segno/segno/bpel/document"

// A channel is an operation of a partner link.
type channel struct {
	link      *document.Element
	operation string
}

// A conversation is what pairs a request with its reply. The exchange is nil for the default one.
type conversation struct {
	channel
	exchange *document.Element
}

func conversationOf(e *document.Element) conversation {
	return conversation{channel{e.PartnerLink(), e.Attr("operation")}, e.MessageExchange()}
}

// exchanges checks SA00060, SA00061 and SA00089.
func (c *checker) exchanges() {
	for _, list := range c.all("messageExchanges") {
		c.unique(0, list.All("messageExchange"), "name", "a message exchange %q is already declared")
	}
	if c.Abstract {
		return
	}
	var requests, replies []*document.Element
	for _, e := range c.elements {
		switch name := e.Attr("messageExchange"); {
		case !e.Is("receive", "onMessage", "onEvent", "reply"):
		case name != "" && e.MessageExchange() == nil:
			c.breaks([]Rule{61, ofEvent(e, 89)}, e, "messageExchange", "no message exchange %q is declared here", name)
		case e.Operation() == nil || e.Operation().Output == nil:
		case e.Is("reply"):
			replies = append(replies, e)
		default:
			requests = append(requests, e)
		}
	}
	c.pairs(requests, replies)
	c.overlaps()
}

// pairs reports each reply that no request can be paired with.
func (c *checker) pairs(requests, replies []*document.Element) {
	asked, answered := map[conversation]bool{}, map[conversation]bool{}
	for _, e := range replies {
		answered[conversationOf(e)] = true
	}
	unanswered := map[channel]*document.Element{}
	for _, e := range requests {
		key := conversationOf(e)
		if asked[key] = true; !answered[key] && (key.exchange != nil || unanswered[key.channel] == nil) {
			unanswered[key.channel] = e
		}
	}
	for _, e := range replies {
		key := conversationOf(e)
		switch request := unanswered[key.channel]; {
		case asked[key]:
		case request != nil && key.exchange == nil:
			c.breaks([]Rule{61, ofEvent(request, 89)}, e, "", "the request at line %d is in the message exchange %q, so its reply must name that too",
				request.Pos.Line, request.Attr("messageExchange"))
		case request != nil && request.Attr("messageExchange") == e.Attr("messageExchange"):
			c.breaks([]Rule{61, ofEvent(request, 89)}, e, "messageExchange", "%q is here the message exchange declared at line %d, and for the request at line %d another",
				e.Attr("messageExchange"), key.exchange.Pos.Line, request.Pos.Line)
		case request != nil && !request.Has("messageExchange") && request.Declared("messageExchange", e.Attr("messageExchange")) == nil:
			c.breaks([]Rule{61, ofEvent(request, 89)}, e, "messageExchange", "the message exchange %q is declared at line %d, in a scope that is not around the request at line %d",
				e.Attr("messageExchange"), key.exchange.Pos.Line, request.Pos.Line)
		default:
			c.warn(61, e, "nothing receives %q with this partner link and message exchange; this raises missingRequest", key.operation)
		}
	}
}

// overlaps warns of two requests in one sequence with no reply between them. The standard gives that a fault too.
func (c *checker) overlaps() {
	open := map[conversation]*document.Element{}
	for _, e := range c.elements {
		if !e.Is("receive", "reply") || e.Operation() == nil || e.Operation().Output == nil {
			continue
		}
		key := conversationOf(e)
		if e.Is("reply") {
			delete(open, key)
			continue
		}
		if earlier := open[key]; earlier != nil && earlier.Parent == e.Parent && e.Parent.Is("sequence") {
			c.warn(60, e, "the request at line %d may still be open, which raises conflictingRequest; give each its own messageExchange", earlier.Pos.Line)
		}
		open[key] = e
	}
}
