package http

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

const defaultAnswerLimit = 16 << 20

// errUnreadable marks a body that arrived and is of no use, as against one that did not arrive.
var errUnreadable = errors.New("it cannot be read")

// readBody returns the whole body, or nil and an error. The limit counts its bytes once uncompressed.
func readBody(response *http.Response, limit int) ([]byte, error) {
	most := min(int64(cmp.Or(limit, defaultAnswerLimit)), math.MaxInt64-1)
	tooLarge := func() error { return fmt.Errorf("%w: it is larger than the limit of %d bytes", errUnreadable, most) }
	if response.ContentLength > most && response.Request.Method != http.MethodHead {
		return nil, tooLarge()
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, most+1))
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case corrupt || errors.Is(err, gzip.ErrHeader) || errors.Is(err, gzip.ErrChecksum):
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	case err != nil:
		return nil, err
	case int64(len(body)) > most:
		return nil, tooLarge()
	}
	return body, nil
}

// parseBody reads a body as JSON, XML or text, by its Content-Type or, with none, by what it is.
func parseBody(contentType string, body []byte) (expr.Value, error) {
	if len(body) == 0 {
		return nil, nil
	}
	if contentType == "" {
		if value, err := expr.ParseData(body); err == nil {
			return value, nil
		}
	}
	// A malformed parameter still leaves the type.
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	isJSON := strings.HasSuffix(mediaType, "/json") || strings.HasSuffix(mediaType, "+json")
	isXML := strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml")
	label := parameters["charset"]
	if (isJSON || isXML) && len(bytes.TrimSpace(body)) == 0 {
		return nil, nil
	}
	if isXML {
		root, err := parseXML(body, label)
		if err != nil {
			return nil, err
		}
		return root, nil
	}
	text, err := decode(body, label)
	switch {
	case err != nil:
		return nil, err
	case isJSON:
		value, err := expr.ParseJSON(text)
		if err != nil {
			return nil, fmt.Errorf("it is not valid JSON: %w", err)
		}
		return value, nil
	}
	return string(text), nil
}

// parseXML reads a body in a charset or, with none, in the one that it declares.
func parseXML(body []byte, label string) (root *xmltree.Node, err error) {
	if label == "" {
		root, err = xmltree.Parse(body)
	} else if body, err = decode(body, label); err != nil {
		return nil, err
	} else {
		root, err = xmltree.ParseText(string(body))
	}
	if err != nil {
		return nil, fmt.Errorf("it is not valid XML: %w", err)
	}
	return root, nil
}

// decode turns a body into UTF-8. A byte order mark wins over the charset, as RFC 7303 has it.
func decode(body []byte, label string) ([]byte, error) {
	encoding, canonical := charset.Lookup(cmp.Or(label, "utf-8"))
	if encoding == nil {
		return nil, fmt.Errorf("its charset %q is not known", label)
	}
	var decoder transform.Transformer = encoding.NewDecoder()
	if canonical == "utf-8" {
		decoder = transform.Nop // its decoder would replace bad bytes without a word
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), body)
	if err != nil || !utf8.Valid(text) {
		return nil, fmt.Errorf("it is not valid %s text", strings.ToUpper(canonical))
	}
	return text, nil
}

// looseText is a body that could not be parsed, as text for a fault's data.
func looseText(body []byte) expr.Value {
	if len(body) == 0 {
		return nil
	}
	return strings.ToValidUTF8(string(body), "\uFFFD")
}
