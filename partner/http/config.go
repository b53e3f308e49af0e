package http

import (
	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner/secret"
)

// Config says where a partner is and how to call it.
type Config struct {
	// URL is the base. Its query, and its user and password as Basic authorization, are among its credentials.
	URL string
	// NoURL is true for a partner that has no base, and is called only at what Allow lists.
	NoURL bool
	Options
	// Operations has those that are other than a POST to URL/OPERATION with the Options above.
	Operations map[string]Operation
	// Allow has where a call's At and a redirect may lead, besides the origin of URL.
	Allow  []Prefix
	OAuth2 *OAuth2
	TLS    TLS
	// Concurrency is how many connections are kept for reuse (64). The caller limits the calls in flight.
	Concurrency int
	// Secrets knows the texts that no fault or answer may show. It need not know the credentials in this Config.
	Secrets *secret.Env
}

// Options are those of a partner, or of one operation, whose own come first.
type Options struct {
	Headers  []Header
	Encoding Encoding
	// Faults names the fault for a status.
	Faults map[int]string
}

// Operation says how one operation is called.
type Operation struct {
	// Method is POST if it is empty.
	Method string
	// Path leads on from the base, or from a call's At. With none, the path is the operation's name, and At is the whole URL.
	Path, Query []URLPart
	Options
}

// URLPart is a piece of a path or a query: text that is escaped already, or the keys that lead to a field of the message.
type URLPart struct {
	Text  string
	Field []string
	// Secret counts the text among the credentials.
	Secret bool
}

// Header is a header whose value is its parts joined. They see message.
type Header struct {
	Name  string
	Parts []*expr.Template
	// Secret counts it among the credentials, as Authorization, Proxy-Authorization and Cookie always are.
	Secret bool
}

// Encoding is how a message is written as a body. An XML value is written as XML in any.
type Encoding string

// The encodings besides JSON, which is the default.
const (
	Form Encoding = "form"
	XML  Encoding = "xml"
)

// Prefix allows the URLs at and below it.
type Prefix struct {
	URL string
	// Credentials is true if the partner's go there too.
	Credentials bool
}

// OAuth2 is a client of RFC 6749's client credentials grant.
type OAuth2 struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
	// Params are further fields of the request for a token.
	Params map[string]string
	// InBody sends the id and the secret as fields, in place of Basic authorization.
	InBody bool
}

// TLS has the contents of PEM files. Any may be nil.
type TLS struct{ CA, Cert, Key []byte }
