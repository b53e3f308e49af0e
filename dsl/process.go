// Package dsl turns a YAML file into a checked, compiled Process in which every part has its position.
package dsl

import (
	"time"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
)

// Process is a checked process. It never changes, so any number of instances and goroutines can share it.
type Process struct {
	Name        string
	Description string
	// File is the name under which the process was loaded.
	File string
	// Source is the file's content, and Files that of the files it uses, by their path from its folder.
	Source []byte
	Files  map[string][]byte
	// Version is a hash of Source and Files.
	Version string
	// Uses has the entries of uses. What they name is no part of Files or Version.
	Uses []Use

	Namespaces map[string]string
	Constants  map[string]expr.Value
	Zone       *time.Location
	// Operations has every operation that is declared or received.
	Operations map[string]*Operation
	Partners   map[string]*Partner
	// Imports has the WSDL and XSD files, or is nil if the process has no imports and no types.
	Imports  *wsdl.Set
	Services map[string]*Service
	// Messages has the types of the messages that it names or exchanges.
	Messages map[expr.QName]*expr.Type
	// Sheets has the stylesheets, by the names that xslt() is given.
	Sheets map[string]*xmlfile.Sheet
	// Validates is true if it ever holds a variable to its type.
	Validates bool
	// StartsByMessage is true if some activity has createInstance.
	StartsByMessage bool
	// StandardUndo turns off all that keeps an undo which WS-BPEL would drop.
	StandardUndo bool
	// SharedKeys lets several instances hold one correlation key.
	SharedKeys bool
	// Microflow is true for durable: false. It waits for no timer and no message but the one that starts it.
	Microflow bool

	// Root is the process's own scope.
	Root *Activity
	// Activities has every activity, implicit ones too, at the index of its ID.
	Activities []*Activity

	// prefixes maps each URI to the prefix that compiled fault names have, with its colon.
	prefixes map[string]string
}

// Operation is a kind of message that a process receives.
type Operation struct {
	Name string
	Pos  source.Pos
	// Request is true if the sender gets a reply.
	Request bool
	// Hold is how long a message waits for an instance to initiate its key.
	Hold expr.Duration
	// HoldsRequests is true if Hold is written, and so applies to a request too.
	HoldsRequests bool
	// ID and When are expressions over message; either may be nil.
	ID, When *expr.Program
	// Schema is nil if any message will do.
	Schema *Schema
	// Services are those that offer it, sorted. They give it its Signature.
	Services []string
	Signature
	// Sets are the correlation sets, in any scope, that have a key for this operation.
	Sets []*CorrelationSet
	// Receivers are all the places that take this operation.
	Receivers []*Inbound
}

// Signature has the types of an operation's messages. They are nil if it is of no port type, and Output also if it is one-way.
type Signature struct {
	Input, Output *expr.Type
	// Faults has the declared faults, by the names that the process has for them.
	Faults map[string]*expr.Type
}

// Answer returns the type of the reply, or else of the data of a fault.
func (s Signature) Answer(fault string) *expr.Type {
	if fault == "" {
		return s.Output
	}
	return s.Faults[fault]
}

// Partner is a party that the process calls.
type Partner struct {
	Name string
	Pos  source.Pos
	// Operations are those that the process invokes or sends to, sorted.
	Operations []string
	// Answers has the schemas of the answers of those that have one.
	Answers map[string]*Schema
	// Binding is the default binding, or nil if the partner is bound elsewhere.
	Binding *Binding
	// PortType is nil if its messages have no types.
	PortType *wsdl.PortType
	// Signatures has that of each operation of the port type that the process invokes.
	Signatures map[string]Signature
}

// Service is a port type that the process offers.
type Service struct {
	Name     string
	Pos      source.Pos
	PortType *wsdl.PortType
	// Path is where it is served: /soap/PROCESS/NAME, escaped.
	Path string
	// Operations has those of the process by their names in the port type. One that it never mentions is absent.
	Operations map[string]*Operation
	// ByAddress is true if something that receives one of them neither starts nor is found by a key.
	ByAddress bool
}

// CorrelationSet says how to compute one key from each kind of message.
type CorrelationSet struct {
	Name string
	// ID tells the set from others of the process: its name, then name#2 and so on for later sets of that name.
	ID  string
	Pos source.Pos
	// Scope declares the set, as Scope.Sets[Index].
	Scope *Scope
	Index int
	// Keys maps OP, OP.reply, OP.fault, PARTNER.OP and PARTNER.OP.response to the key's parts, expressions over message.
	Keys map[string][]*expr.Program
}

// Correlation is one use of a set by an activity.
type Correlation struct {
	Set  *CorrelationSet
	Mode Mode
	// Key is the entry of Set.Keys for the activity's kind of message.
	Key []*expr.Program
}

// Mode says what an activity does with a correlation set.
type Mode uint8

// The modes, which are WS-BPEL's initiate="no", "yes" and "join".
const (
	Match Mode = iota
	Initiate
	Join
)
