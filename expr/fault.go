package expr

import (
	"errors"
	"fmt"
)

// The faults that Segno itself raises.
const (
	AmbiguousReceive            = "ambiguousReceive"
	CompletionConditionFailure  = "completionConditionFailure"
	ConflictingReceive          = "conflictingReceive"
	ConflictingRequest          = "conflictingRequest"
	CorrelationViolation        = "correlationViolation"
	InvalidBranchCondition      = "invalidBranchCondition"
	InvalidExpressionValue      = "invalidExpressionValue"
	InvalidVariables            = "invalidVariables"
	JoinFailure                 = "joinFailure"
	MismatchedAssignmentFailure = "mismatchedAssignmentFailure"
	MissingReply                = "missingReply"
	MissingRequest              = "missingRequest"
	ScopeInitializationFailure  = "scopeInitializationFailure"
	SelectionFailure            = "selectionFailure"
	SubLanguageExecutionFault   = "subLanguageExecutionFault"
	UninitializedPartnerRole    = "uninitializedPartnerRole"
	UninitializedVariable       = "uninitializedVariable"
	UnsupportedReference        = "unsupportedReference"
	XSLTInvalidSource           = "xsltInvalidSource"
	XSLTStylesheetNotFound      = "xsltStylesheetNotFound"

	InvalidMessage = "invalidMessage"
	Rejected       = "rejected"
	Timeout        = "timeout"
	Unavailable    = "unavailable"
)

// Fault is a named failure that a process can catch.
type Fault struct {
	Name    string
	Message string
	Data    Value
}

// Faultf returns a fault with a formatted message and no data.
func Faultf(name, format string, args ...any) *Fault {
	return &Fault{Name: name, Message: fmt.Sprintf(format, args...)}
}

// AsFault returns the fault in err's chain, or else err as a fault of the given name.
func AsFault(err error, otherwise string) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	return &Fault{Name: otherwise, Message: err.Error()}
}

func (f *Fault) Error() string {
	if f.Message == "" {
		return f.Name
	}
	return f.Name + ": " + f.Message
}

// Value returns the fault as a handler sees it.
func (f *Fault) Value() Value {
	return map[string]any{"name": f.Name, "message": f.Message, "data": f.Data}
}
