package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/server/api"
)

// value reads the request's body as a message or an input.
func (x *exchange) value() (any, error) {
	body, err := x.body()
	if err != nil {
		return nil, err
	}
	value, err := parseBody(x.request.Header.Get("Content-Type"), body)
	if err != nil {
		return nil, failf(http.StatusBadRequest, api.InvalidMessage, "%v", err)
	}
	return value, nil
}

// xml reads the request's body as XML, whatever it is declared to be.
func (x *exchange) xml() (root *xmltree.Node, _ error) {
	mediaType, parameters, _ := mime.ParseMediaType(x.request.Header.Get("Content-Type"))
	if strings.HasPrefix(mediaType, "multipart/") {
		return nil, failf(http.StatusUnsupportedMediaType, api.InvalidMessage, "attachments and MTOM are not supported; send the envelope alone")
	}
	body, err := x.body()
	if err != nil {
		return nil, err
	}
	if body, err = decode(body, parameters["charset"]); err == nil {
		root, err = parseXML(body, parameters["charset"] != "")
	}
	if err != nil {
		return nil, failf(http.StatusBadRequest, api.InvalidMessage, "%v", err)
	}
	return root, nil
}

func (x *exchange) body() ([]byte, error) {
	r, limit := x.request, x.limit
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		x.Header().Set("Accept-Encoding", "identity")
		return nil, failf(http.StatusUnsupportedMediaType, api.InvalidMessage, "the body has the Content-Encoding %.100q; send it uncompressed", coding)
	}
	if r.ContentLength <= limit {
		body, err := io.ReadAll(http.MaxBytesReader(x.ResponseWriter, r.Body, limit))
		if err == nil {
			return body, nil
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
			return nil, failf(http.StatusBadRequest, api.InvalidMessage, "the body did not arrive whole")
		}
	}
	return nil, failf(http.StatusRequestEntityTooLarge, api.InvalidMessage, "the body is larger than the limit of %d bytes", limit)
}

// Of a refused body, so many times the limit is discarded, in so much time.
const (
	discardedLimits = 4
	discardTime     = 5 * time.Second
)

// discardBody reads what is left of a refused body. Many clients look for the answer only once they have
// sent it all, and would see a broken pipe in its place.
func (x *exchange) discardBody() {
	r, most := x.request, discardedLimits*min(x.limit, math.MaxInt64/discardedLimits)
	// To read would invite the body of a client that has asked first.
	if r.ContentLength == 0 || r.ContentLength > most || r.Header.Get("Expect") != "" {
		return
	}
	connection := http.NewResponseController(x.ResponseWriter)
	if connection.SetReadDeadline(time.Now().Add(discardTime)) != nil {
		return
	}
	if _, err := io.CopyN(io.Discard, r.Body, most); errors.Is(err, io.EOF) {
		_ = connection.SetReadDeadline(time.Time{}) // the connection may serve again
	}
}

// parseBody takes for JSON whatever is not declared to be XML, since curl calls any body a form.
func parseBody(contentType string, body []byte) (any, error) {
	if len(bytes.TrimSpace(body)) == 0 {
		return nil, nil
	}
	// A malformed parameter still leaves the type.
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	label := parameters["charset"]
	body, err := decode(body, label)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml") {
		return parseXML(body, label != "")
	}
	// The engine takes a Value as it is, where it would copy lists and maps.
	value, err := segno.ParseValue(body)
	if _, isXML := value.Raw().(*xmltree.Node); isXML || bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) {
		return nil, errors.New("invalid JSON: it starts with '<', and XML needs the header Content-Type: application/xml")
	}
	return value, err
}

func parseXML(body []byte, decoded bool) (*xmltree.Node, error) {
	if decoded {
		return xmltree.ParseText(string(body))
	}
	return xmltree.Parse(body)
}

// decode turns a body with a charset into UTF-8. A byte order mark wins over the charset, as RFC 7303 has it.
func decode(body []byte, label string) ([]byte, error) {
	if label == "" {
		return body, nil
	}
	encoding, canonical := charset.Lookup(label)
	if encoding == nil {
		return nil, fmt.Errorf("the charset %.100q is not known", label)
	}
	var decoder transform.Transformer = encoding.NewDecoder()
	if canonical == "utf-8" {
		decoder = transform.Nop // its decoder would replace the bad bytes that the parsers point out
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), body)
	if err != nil {
		return nil, fmt.Errorf("the body is not %s: %w", canonical, err)
	}
	return text, nil
}
