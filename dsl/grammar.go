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
func isHeaded(f *form) bool {
	return f.keys[0].need == must && f != processForm && f != retryForm && f != escalateForm
}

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
	atKey          = key{"at", aValue, may, "The URL to call in place of the binding's, which must allow it."}
	onFaultKey     = key{"onFault", oneOf(onFaultNames...), may,
		"suspend stops the instance at a fault that no handler would catch, for an operator to repair. propagate is the default. Inherited."}
	eventsKey = key{"eventHandlers", events, may, "Messages and alarms that are handled beside the body."}
	forKey    = key{"for", aDuration, may, "How long from now."}
	untilKey  = key{"until", aTime, may, "The time, in RFC 3339. One with no zone is in timeZone."}

	// declarationKeys are those that the process and every kind of scope have.
	declarationKeys = []key{
		{"types", declarations("variable to its type", aType.schema), may, "Variables that have a type of WSDL or XML Schema."},
		{"variables", declarations("name to initial value", object{}), may, "Variables and their initial values, in order."},
		{"correlationSets", declarations("set to its keys", mapOf(oneOrMore)), may,
			"For each set, the key of each kind of message: OP, OP.reply, OP.fault, PARTNER.OP or PARTNER.OP.response."},
		{"messageExchanges", someNames.optional(), may, "Names that pair replies with requests."},
		catchesKey,
		eventsKey,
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
	{"uses", someFiles, may, "The files of the processes that it calls and the tables that it decides by, by their paths from its folder."},
	{"services", declarations("service to its port type", typed("string")), may, "The port types that the process offers by SOAP."},
	{"constants", declarations("name to value", object{}), may, "Read-only values."},
	{"timeZone", shape{scalarKinds, "an IANA time zone", typed("string")}, may, "The IANA zone in which days and months are added. UTC by default."},
	{"operations", declarations("operation to its settings", anyOf(ref("operation"), typed("null"))), may, "Settings of the operations that the process receives."},
	{"partners", declarations("partner to its binding", anyOf(ref("binding"), object{"enum": []any{nil, object{}}})), may, "The partners that the process calls, each with an optional default binding."},
	{"output", aValue, may, "A value that is computed when the instance completes."},
	{"undo", shape{scalarKinds, "safe or standard", object{"enum": []any{"safe", "standard"}}}, may,
		"safe, the default, drops no undo. standard compensates exactly as WS-BPEL does."},
	{"sharedKeys", aBoolean, may, "Whether several instances may hold one correlation key."},
	{"durable", aBoolean, may, "false makes a microflow, which runs in memory, is never stored and may not wait."},
	onFaultKey, suppressKey, doKey,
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
		{"on", someNames, may, "The faults to retry. By default unavailable and timeout on an invoke, and all on a scope or a call."},
	}}
	escalateForm = &form{"escalate", "the escalate of a task", []key{
		{"after", aDuration, must, "How long the task may be open before it is escalated."},
		{"to", somePeople, must, "The people or groups who become candidates too."},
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

var allForms = slices.Concat([]*form{processForm}, activityForms, []*form{
	operationForm, retryForm, escalateForm, whenForm, alarmForm, caseForm, otherwiseForm,
	onMessageForm, onAlarmForm, catchForm, catchAllForm, onEventForm, onAlarmEventForm,
})
