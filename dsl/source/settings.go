package source

import (
	"regexp"
	"time"

	"github.com/segno/segno/expr"
)

var xmlName = regexp.MustCompile(`^[\pL_][\pL\p{Nd}\pM_.-]*$`)

// Namespaces checks the entries of a file's namespaces, and returns the URI of each prefix that can be one.
// A URI that is refused has its prefix in its place, so that the uses of that prefix are not reported too.
func (f *File) Namespaces(entries []Entry) map[string]string {
	uris := map[string]string{}
	for _, e := range entries {
		switch prefix := e.Key.Text; {
		case !xmlName.MatchString(prefix) || prefix == "xmlns":
			f.Errorf(e.Key.Pos, "%q cannot be a prefix in namespaces: a prefix is an XML name without a colon, and not xmlns", shorten(prefix, maxQuoted))
		case e.Value.Kind != Text || e.Value.Text == "":
			f.Errorf(e.Key.Pos, "the namespace of the prefix %q must be a URI, as text that is not empty", shorten(prefix, maxQuoted))
			uris[prefix] = prefix
		default:
			uris[prefix] = e.Value.Text
		}
	}
	return uris
}

// ConstantBytes bounds all the constants of a file together, since each can be twice the size of the one before.
const ConstantBytes = 16 << 20

// ConstantEnv is the expr.Env of what is computed when a file is checked. It notes what was read that is not known then.
type ConstantEnv struct {
	Values map[string]expr.Value
	// Missing is a name that was read and is not in Values, and Clock is true if now() was called.
	Missing string
	Clock   bool
}

// Variable returns a constant.
func (e *ConstantEnv) Variable(name string) (expr.Value, error) {
	value, err := expr.Variables{Values: e.Values}.Variable(name)
	if err != nil {
		e.Missing = name
	}
	return value, err
}

// Now returns the zero time.
func (e *ConstantEnv) Now() time.Time {
	e.Clock = true
	return time.Time{}
}
