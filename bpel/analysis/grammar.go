package analysis

import "strings"

// A form is what the schema of WS-BPEL allows an element to have.
type form struct {
	attributes map[string]valueKind
	required   []string
	// slots are the groups of children, in their order.
	slots []slot
	text  bool
}

// A slot is a place for children of some kinds, among which "activity" stands for any activity.
type slot struct {
	kinds            []string
	needed, repeated bool
}

type valueKind string

// choices has the kinds of value that are one of a few words.
var choices = map[valueKind][]string{
	"yesno":    {"yes", "no"},
	"initiate": {"yes", "join", "no"},
	"pattern":  {"request", "response", "request-response"},
	"role":     {"myRole", "partnerRole"},
}

// newForm reads a form. An attribute is NAME[!]:KIND, where ! says that it is required. A slot is KIND|KIND with
// ?, * or + as in a DTD, and "text" allows text.
func newForm(attributes, children string) *form {
	f := &form{attributes: map[string]valueKind{}}
	for attribute := range strings.FieldsSeq(attributes) {
		name, kind, _ := strings.Cut(attribute, ":")
		name, required := strings.CutSuffix(name, "!")
		if f.attributes[name] = valueKind(kind); required {
			f.required = append(f.required, name)
		}
	}
	for child := range strings.FieldsSeq("documentation* " + children) {
		kinds := strings.TrimRight(child, "?*+")
		if count := child[len(kinds):]; kinds == "text" {
			f.text = true
		} else {
			f.slots = append(f.slots, slot{strings.Split(kinds, "|"), count == "" || count == "+", count == "*" || count == "+"})
		}
	}
	return f
}

func activityForm(attributes, children string) *form {
	return newForm("name:name suppressJoinFailure:yesno "+attributes, "targets? sources? "+children)
}

const (
	operationAttributes = "partnerLink!:name portType:qname operation!:name "
	inboundAttributes   = operationAttributes + "variable:name messageExchange:name "
	declarations        = "partnerLinks? messageExchanges? variables? correlationSets? faultHandlers? "
	copyAttributes      = "expressionLanguage:uri variable:name part:name property:qname partnerLink:name opaque:yesno "
)

var (
	expressionForm = newForm("expressionLanguage:uri opaque:yesno", "text")
	containerForm  = newForm("", "activity")
)

// forms is keyed by an element's kind, or by PARENT/KIND where that makes a difference. A list that a numbered
// rule forbids to be empty is allowed to be so here.
var forms = map[string]*form{
	"process": newForm("name!:name targetNamespace!:uri queryLanguage:uri expressionLanguage:uri suppressJoinFailure:yesno "+
		"exitOnStandardFault:yesno abstractProcessProfile:uri", "extensions? import* "+declarations+"eventHandlers? activity"),
	"extensions":       newForm("", "extension+"),
	"extension":        newForm("namespace!:uri mustUnderstand!:yesno", ""),
	"import":           newForm("namespace:uri location:uri importType!:uri", ""),
	"partnerLinks":     newForm("", "partnerLink+"),
	"partnerLink":      newForm("name!:name partnerLinkType!:qname myRole:name partnerRole:name initializePartnerRole:yesno", ""),
	"messageExchanges": newForm("", "messageExchange+"),
	"messageExchange":  newForm("name!:name", ""),
	"variables":        newForm("", "variable+"),
	"variable":         newForm("name!:name messageType:qname type:qname element:qname", "from|opaqueFrom?"),
	"correlationSets":  newForm("", "correlationSet+"),
	"correlationSet":   newForm("name!:name properties!:qnames", ""),

	"faultHandlers":         newForm("", "catch* catchAll?"),
	"catch":                 newForm("faultName:qname faultVariable:name faultMessageType:qname faultElement:qname", "activity"),
	"catchAll":              containerForm,
	"compensationHandler":   containerForm,
	"terminationHandler":    containerForm,
	"eventHandlers":         newForm("", "onEvent* onAlarm*"),
	"onEvent":               newForm(inboundAttributes+"messageType:qname element:qname", "correlations? fromParts? scope"),
	"eventHandlers/onAlarm": newForm("", "for|until? repeatEvery? scope"),

	"targets": newForm("", "joinCondition? target+"),
	"target":  newForm("linkName!:name", ""),
	"sources": newForm("", "source+"),
	"source":  newForm("linkName!:name", "transitionCondition?"),
	"links":   newForm("", "link+"),
	"link":    newForm("name!:name", ""),

	"invoke": activityForm(operationAttributes+"inputVariable:name outputVariable:name",
		"correlations? catch* catchAll? compensationHandler? toParts? fromParts?"),
	"receive":      activityForm(inboundAttributes+"createInstance:yesno", "correlations? fromParts?"),
	"reply":        activityForm(inboundAttributes+"faultName:qname", "correlations? toParts?"),
	"pick":         activityForm("createInstance:yesno", "onMessage+ onAlarm*"),
	"onMessage":    newForm(inboundAttributes, "correlations? fromParts? activity"),
	"onAlarm":      newForm("", "for|until activity"),
	"correlations": newForm("", "correlation+"),
	"correlation":  newForm("set!:name initiate:initiate pattern:pattern", ""),
	"fromParts":    newForm("", "fromPart+"),
	"fromPart":     newForm("part!:name toVariable!:name", ""),
	"toParts":      newForm("", "toPart+"),
	"toPart":       newForm("part!:name fromVariable!:name", ""),

	"assign":                   activityForm("validate:yesno", "copy|extensionAssignOperation+"),
	"copy":                     newForm("keepSrcElementName:yesno ignoreMissingFromData:yesno", "from|opaqueFrom to"),
	"extensionAssignOperation": newForm("", ""),
	"from":                     newForm(copyAttributes+"endpointReference:role", "literal|query? text"),
	"opaqueFrom":               newForm("", ""),
	"to":                       newForm(copyAttributes, "query? text"),
	"literal":                  newForm("", "text"),
	"query":                    newForm("queryLanguage:uri opaque:yesno", "text"),
	"validate":                 activityForm("variables!:names", ""),

	"compensate":        activityForm("", ""),
	"compensateScope":   activityForm("target!:name", ""),
	"empty":             activityForm("", ""),
	"exit":              activityForm("", ""),
	"extensionActivity": newForm("", "targets? sources?"),
	"opaqueActivity":    activityForm("", ""),
	"rethrow":           activityForm("", ""),
	"throw":             activityForm("faultName!:qname faultVariable:name", ""),
	"wait":              activityForm("", "for|until"),

	"flow":                activityForm("", "links? activity+"),
	"forEach":             activityForm("counterName!:name parallel!:yesno", "startCounterValue finalCounterValue completionCondition? scope"),
	"completionCondition": newForm("", "branches?"),
	"if":                  activityForm("", "condition activity elseif* else?"),
	"elseif":              newForm("", "condition activity"),
	"else":                containerForm,
	"repeatUntil":         activityForm("", "activity condition"),
	"scope":               activityForm("isolated:yesno exitOnStandardFault:yesno", declarations+"compensationHandler? terminationHandler? eventHandlers? activity"),
	"sequence":            activityForm("", "activity+"),
	"while":               activityForm("", "condition activity"),

	"branches":            newForm("expressionLanguage:uri opaque:yesno successfulBranchesOnly:yesno", "text"),
	"condition":           expressionForm,
	"finalCounterValue":   expressionForm,
	"for":                 expressionForm,
	"joinCondition":       expressionForm,
	"repeatEvery":         expressionForm,
	"startCounterValue":   expressionForm,
	"transitionCondition": expressionForm,
	"until":               expressionForm,
	"documentation":       newForm("source:uri", "text"),
}

// abstractOnly has the elements and attributes that only an abstract process may have.
var abstractOnly = map[string]bool{"opaqueActivity": true, "opaqueFrom": true, "opaque": true, "abstractProcessProfile": true}
