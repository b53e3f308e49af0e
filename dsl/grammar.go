package dsl

import "slices"

// form is one kind of map in a process file. The forms drive both the parser and the JSON Schema.
type form struct {
	// id names the form in the JSON Schema, and what names it in errors.
	id, what string
	// keys starts, in an activity or a list's entry, with the key that tells the form from its alternatives.
	keys []key
}

type key struct {
	name  string
	shape shape
	need  need
	help  string
}

type need bool

const (
	may  need = false
	must need = true
)

func (f *form) head() string { return f.keys[0].name }

// isHeaded reports whether f is an activity or a list's entry, whose first key says what it is.
func isHeaded(f *form) bool { return f.keys[0].need == must && f != processForm && f != retryForm }

func (f *form) key(name string) *key {
	for i := range f.keys {
		if f.keys[i].name == name {
			return &f.keys[i]
		}
	}
	return nil
}

func (f *form) names() []string {
	names := make([]string, len(f.keys))
	for i, k := range f.keys {
		names[i] = k.name
	}
	return names
}

// Keys that several forms share.
var (
	doKey          = key{"do", activities, must, "The activities to run, in order."}
	descriptionKey = key{"description", someText.optional(), may, "Text for people."}
	intoKey        = key{"into", aName, may, "The variable that gets the message. It is declared here unless it stands under variables."}
	startKey       = key{"createInstance", aBoolean, may, "Whether the message starts a new instance."}
	correlateKey   = key{"correlate", correlations, may, "The correlation sets that tie the message to an instance."}
	exchangeKey    = key{"messageExchange", aName, may, "Pairs a reply with its request when several of one operation are open."}
	keepKey        = key{"keep", aBoolean, may, "Says that the handler leaves completed work as it is, without compensate."}
	faultTypeKey   = key{"type", aType, may, "Matches only a fault whose data is this message or element."}
	faultIntoKey   = key{"into", aName, may, "A variable of the handler's own, which has the fault's data."}
	suppressKey    = key{"suppressJoinFailure", aBoolean, may, "Whether a false join skips the activity instead of raising joinFailure. Inherited."}
	catchesKey     = key{"faultHandlers", catches, may, "What to do about a fault. The first match runs."}
	undoKey        = key{"compensationHandler", activities, may, "How to undo this work once it has completed."}
	retryKey       = key{"retry", aRetry, may, "When and how often to try again after a fault."}
	forKey         = key{"for", aDuration, may, "How long from now."}
	untilKey       = key{"until", aTime, may, "The time, in RFC 3339. One with no zone is in timeZone."}

	// declarationKeys are those that the process and every kind of scope have.
	declarationKeys = []key{
		{"types", declarations("variable to its type", aType.schema), may, "Variables that have a type of WSDL or XML Schema."},
		{"variables", declarations("name to initial value", object{}), may, "Variables and their initial values, in order."},
		{"correlationSets", declarations("set to its keys", mapOf(oneOrMore)), may,
			"For each set, the key of each kind of message: OP, OP.reply, OP.fault, PARTNER.OP or PARTNER.OP.response."},
		{"messageExchanges", someNames.optional(), may, "Names that pair replies with requests."},
		catchesKey,
		{"eventHandlers", events, may, "Messages and alarms that are handled beside the body."},
		{"exitOnStandardFault", aBoolean, may, "Whether a standard fault of WS-BPEL, joinFailure aside, ends the instance as exit does. Inherited."},
	}

	// scopeKeys are those of a scope, an iteration of a forEach and an event.
	scopeKeys = slices.Concat(declarationKeys, []key{
		undoKey,
		{"terminationHandler", activities, may, "What to do when the running scope is stopped from outside."},
		{"isolated", aBoolean, may, "Whether the scope is serializable with other isolated scopes."},
	})
	eventKeys = slices.Concat([]key{doKey, {"name", aName, may, "A name for compensate and traces."}, descriptionKey}, scopeKeys)

	commonKeys = []key{
		{"name", aName, may, "A name for after, compensate and traces."},
		descriptionKey,
		{"sources", linkSources, may, "The links that this activity sets when it ends, each with an optional condition."},
		{"targets", someNames, may, "The links that this activity waits for."},
		{"joinCondition", aCondition, may, "A condition over the links in targets. By default, any of them is true."},
		{"after", someNames, may, "The names of activities in the same flow that must all complete first."},
		suppressKey,
	}
)

var processForm = &form{"process", "the process", slices.Concat([]key{
	{"segno", aVersion, must, "The version of the language."},
	{"process", aName, must, "The name of the process."},
	descriptionKey,
	{"language", aLanguage, may, "The language of every expression in the file."},
	{"namespaces", declarations("prefix to URI", typed("string")), may, "Prefixes for XPath, $xml and fault names."},
	{"imports", someFiles, may, "WSDL 1.1 and XML Schema files, by their paths from the process's folder."},
	{"services", declarations("service to its port type", typed("string")), may, "The port types that the process offers by SOAP."},
	{"constants", declarations("name to value", object{}), may, "Read-only values."},
	{"timeZone", shape{scalarKinds, "an IANA time zone", typed("string")}, may, "The IANA zone in which days and months are added. UTC by default."},
	{"operations", declarations("operation to its settings", anyOf(ref("operation"), typed("null"))), may, "Settings of the operations that the process receives."},
	{"partners", declarations("partner to its binding", anyOf(ref("binding"), object{"enum": []any{nil, object{}}})), may, "The partners that the process calls, each with an optional default binding."},
	{"output", aValue, may, "A value that is computed when the instance completes."},
	{"undo", shape{scalarKinds, "safe or standard", object{"enum": []any{"safe", "standard"}}}, may,
		"safe, the default, drops no undo. standard compensates exactly as WS-BPEL does."},
	{"sharedKeys", aBoolean, may, "Whether several instances may hold one correlation key."},
	suppressKey, doKey,
}, declarationKeys)}

var (
	operationForm = &form{"operation", "an operation", []key{
		{"reply", aBoolean, may, "Whether the sender gets a reply. By default, true if a reply names the operation."},
		{"schema", aSchema, may, "A JSON Schema that messages must satisfy, or the path of one or of an .xsd file. Under PARTNER.OP, that of the partner's answer."},
		{"hold", aDuration, may, "How long a message waits for an instance to initiate its key. 24h by default; a request waits only if this is given."},
		{"id", aKey, may, "An expression over message. A message that repeats an id is ignored."},
		{"when", aCondition, may, "A condition over message. A message for which it is false is ignored."},
	}}
	retryForm = &form{"retry", "a retry", []key{
		{"attempts", aNumber, must, "How many attempts there are, the first included."},
		{"delay", aDuration, may, "The first wait. 1s by default."},
		{"factor", aNumber, may, "What each wait is multiplied by. 2 by default."},
		{"maxDelay", aDuration, may, "The longest wait."},
		{"on", someNames, may, "The faults to retry. By default unavailable and timeout on an invoke, and all on a scope."},
	}}
	whenForm  = &form{"when", "a wait or a pick's onAlarm", []key{forKey, untilKey}}
	alarmForm = &form{"alarm", "the timer of an event handler (onAlarm: {…} in eventHandlers)", []key{
		forKey, untilKey,
		{"repeatEvery", aDuration, may, "The period at which the event handler fires again."},
	}}

	caseForm = &form{"case", "a case of a switch", []key{
		{"when", aCondition, must, "The condition under which this case runs."}, doKey,
	}}
	otherwiseForm = &form{"otherwise", "the otherwise of a switch", []key{
		{"otherwise", activities, must, "The activities to run if no case is true."},
	}}
	onMessageForm = &form{"onMessage", "an onMessage of a pick", []key{
		{"onMessage", aName, must, "The operation that this arm waits for."}, intoKey, correlateKey, exchangeKey, doKey,
	}}
	onAlarmForm = &form{"onAlarm", "an onAlarm of a pick", []key{
		{"onAlarm", aMoment, must, "When this arm is taken if no message has come."}, doKey,
	}}
	catchForm = &form{"catch", "a catch in faultHandlers", []key{
		{"catch", someNames, must, "The fault, or list of faults, to handle."},
		{"when", aCondition, may, "A further condition, which can read fault."}, faultTypeKey, faultIntoKey, keepKey, doKey,
	}}
	catchAllForm = &form{"catchAll", "a catchAll in faultHandlers", []key{
		{"catchAll", activities, must, "The activities to run for any other fault."}, faultTypeKey, faultIntoKey, keepKey,
	}}
	onEventForm = &form{"onEvent", "an onEvent in eventHandlers", slices.Concat([]key{
		{"onEvent", aName, must, "The operation to handle, each message in a scope of its own."}, intoKey, correlateKey, exchangeKey,
	}, eventKeys)}
	onAlarmEventForm = &form{"onAlarmEvent", "an onAlarm in eventHandlers", slices.Concat([]key{
		{"onAlarm", anAlarm, must, "When the handler runs, once or repeatedly."},
	}, eventKeys)}
)

// activityForm makes the form of an activity from its own key and its options.
func activityForm(what string, keys ...key) *form {
	return &form{keys[0].name + "Activity", what, slices.Concat(keys, commonKeys)}
}

var activityForms = []*form{
	activityForm("a receive", key{"receive", aName, must, "Waits for a message to this operation."},
		intoKey, startKey, correlateKey, exchangeKey),
	activityForm("a reply", key{"reply", aName, must, "Answers the open request to this operation."},
		key{"with", aValue, may, "The answer, or the data of the fault."},
		key{"fault", aName, may, "Answers with this fault. The instance goes on."},
		correlateKey, exchangeKey),
	activityForm("an invoke", key{"invoke", anEndpoint, must, "Calls PARTNER.OP and waits for the outcome."},
		key{"with", aValue, may, "The message to send."},
		key{"at", aValue, may, "The URL to call in place of the binding's, which must allow it."},
		intoKey,
		key{"timeout", aDuration, may, "How long each attempt may take. 5m by default."},
		retryKey, correlateKey,
		key{"correlateResponse", correlations, may, "The correlation sets whose keys are in the partner's answer."},
		catchesKey, undoKey),
	activityForm("an assign", key{"assign", copies, must, "Sets each target to its value, in order, all or nothing."},
		key{"validated", aBoolean, may, "Whether the variables that it changes must then be valid for their types."}),
	activityForm("a validate", key{"validate", someNames, must, "Raises invalidVariables unless these variables are valid for their types."}),
	activityForm("a sequence", key{"sequence", activities, must, "Runs activities in order."}),
	activityForm("a flow", key{"flow", activities, must, "Runs activities concurrently."},
		key{"links", someNames.optional(), may, "The links that order activities inside this flow."}),
	activityForm("a switch", key{"switch", switchCases, must, "Runs the first case that is true."}),
	activityForm("a while", key{"while", aCondition, must, "Repeats do while the condition is true, testing before each round."}, doKey),
	activityForm("a repeatUntil", key{"repeatUntil", aCondition, must, "Repeats do until the condition is true, testing after each round."}, doKey),
	activityForm("a forEach", slices.Concat([]key{
		{"forEach", aName, must, "Runs do with this variable set to each item or number."},
		{"in", aList, may, "The list of items."},
		{"from", aNumber, may, "The first number."},
		{"to", aNumber, may, "The last number, inclusive."},
		{"parallel", aLimit, may, "true to run all iterations at once, or how many may run at once."},
		{"collect", aValue, may, "A value that is computed as each iteration completes."},
		{"into", aName, may, "The variable that gets the list of collected values, in item order."},
		{"completeAfter", aNumber, may, "Ends the loop once this many iterations have completed."},
		{"successfulOnly", aBoolean, may, "Whether completeAfter counts only iterations without a fault."},
		{"do", activities, may, "The activities of one iteration. Only a loop with collect can go without."},
	}, scopeKeys)...),
	activityForm("a pick", key{"pick", pickArms, must, "Waits for one of several messages or alarms, and runs its arm."}, startKey),
	activityForm("a wait", key{"wait", aMoment, must, "Waits for a duration, or until a time."}),
	activityForm("a scope", slices.Concat(
		[]key{{"scope", aName.optional(), must, "Runs do with variables and handlers of its own. The name may be left empty."}, doKey},
		scopeKeys,
		[]key{
			{"timeout", aDuration, may, "Raises timeout inside the scope after this long."},
			retryKey,
			{"final", aBoolean, may, "Whether what the scope did stands, and is never compensated."},
		})...),
	activityForm("a throw", key{"throw", aName, must, "Raises this fault."},
		key{"with", aValue, may, "The data of the fault."},
		key{"message", aValue, may, "The fault's text for people."}),
	activityForm("a rethrow", key{"rethrow", nothing, must, "In a fault handler, raises the original fault again."}),
	activityForm("a compensate", key{"compensate", aName.optional(), must, "In a handler, undoes all completed inner scopes, or the named one."}),
	activityForm("an exit", key{"exit", nothing, must, "Ends the instance at once. No handler runs."}),
	activityForm("an empty", key{"empty", nothing, must, "Does nothing."}),
	activityForm("a log", key{"log", aValue, must, "Writes a line in the history."}),
	activityForm("an opaque", key{"opaque", someText.optional(), must, "Marks a part that is still to be written, which check points out."}),
}

// bareWords are the activities that may stand without a colon.
var bareWords = []string{"empty", "exit", "rethrow", "compensate"}

var allForms = slices.Concat([]*form{processForm}, activityForms, []*form{
	operationForm, retryForm, whenForm, alarmForm, caseForm, otherwiseForm,
	onMessageForm, onAlarmForm, catchForm, catchAllForm, onEventForm, onAlarmEventForm,
})

// unsupportedKeys are the keys of the business extensions, by the id of the form in which they stand.
var unsupportedKeys = map[string][]string{
	"process":        {"uses", "durable", "onFault"},
	"flowActivity":   {"join"},
	"scopeActivity":  {"atomic", "onFault"},
	"invokeActivity": {"onFault"},
}

var unsupportedActivities = []string{"send", "call", "task", "decide", "milestone"}
