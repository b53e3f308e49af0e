// Package secret reads the environment for a binding, and takes what it read out of whatever comes back.
package secret

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/segno/segno/expr"
)

// Env is the environment of one binding. It is safe for concurrent use, and a nil *Env redacts nothing.
type Env struct {
	getenv func(string) (string, bool)

	mu          sync.Mutex
	values      map[string]string
	credentials []string
	hosts       []string
	// redactors is nil until it is needed, and again after any change.
	redactors atomic.Pointer[redactors]
}

// Lookup returns an Env that reads through getenv, which is as os.LookupEnv. With nil, no variable is set.
func Lookup(getenv func(string) (string, bool)) *Env {
	return &Env{getenv: getenv, values: map[string]string{}}
}

// Get returns a variable, which from then on is a secret.
func (e *Env) Get(name string) (string, bool) {
	if e.getenv == nil {
		return "", false
	}
	value, ok := e.getenv(name)
	if !ok {
		return "", false
	}
	value = strings.TrimRight(value, "\r\n") // a secret that came from a file often ends in one
	e.mu.Lock()
	defer e.mu.Unlock()
	if known, ok := e.values[name]; !ok || known != value {
		e.values[name] = value
		e.redactors.Store(nil)
	}
	return value, true
}

// Names returns the variables that have been read, sorted.
func (e *Env) Names() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Sorted(maps.Keys(e.values))
}

// With returns a copy that also knows these credentials, such as a password or an access token.
func (e *Env) With(credentials ...string) *Env {
	with := e.clone()
	with.credentials = slices.Concat(with.credentials, credentials)
	return with
}

// At returns a copy that leaves these hosts in answers, whose links would be of no use without them.
func (e *Env) At(hosts ...string) *Env {
	at := e.clone()
	at.hosts = slices.Concat(at.hosts, hosts)
	return at
}

func (e *Env) clone() *Env {
	if e == nil {
		return Lookup(nil)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return &Env{getenv: e.getenv, values: maps.Clone(e.values), credentials: e.credentials, hosts: e.hosts}
}

// Hides says whether a variable gave some or all of a host, which then must stay out of messages.
func (e *Env) Hides(host string) bool {
	if e == nil {
		return false
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(e.values)), func(value string) bool { return overlaps(value, host) })
}

// Redact returns the text of a fault, an error or a log without the secrets in it.
func (e *Env) Redact(text string) string { return e.current().faults.text(text) }

// RedactValue returns a fault's data without the secrets in it.
func (e *Env) RedactValue(v expr.Value) expr.Value { return e.current().faults.value(v) }

// RedactAnswer is RedactValue for an answer that a process goes on to use. It leaves the secrets that are
// short enough to be there by chance, and of a URL it takes only the password, the query's values,
// and a path that may hold a token.
func (e *Env) RedactAnswer(v expr.Value) expr.Value { return e.current().answers.value(v) }

func (e *Env) current() *redactors {
	if e == nil {
		return &redactors{}
	}
	if r := e.redactors.Load(); r != nil {
		return r
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	r := newRedactors(slices.Collect(maps.Values(e.values)), e.credentials, e.hosts)
	e.redactors.Store(r)
	return r
}
