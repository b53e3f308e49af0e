package expr

import (
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// This file is how a process with imports takes the results of XPath: WS-BPEL 2.0, sections 8.3 and 8.4.1.

// standardValue is fromXPath, but NaN and the infinities are their text, and a comment or the like is no value.
func standardValue(result xpath.Value) (Value, error) {
	switch v := result.(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return xpath.FormatNumber(v), nil
		}
	case xpath.NodeSet:
		if len(v) == 1 && !isCopyable(v[0]) {
			return nil, selectionFailuref("XPath selects a node that is not an element, an attribute or text")
		}
	}
	return fromXPath(result)
}

// heldAsText returns the number for the text that a variable of a number type holds.
func heldAsText(text string) float64 {
	switch text {
	case "INF", "Infinity":
		return math.Inf(1)
	case "-INF", "-Infinity":
		return math.Inf(-1)
	}
	return math.NaN()
}

// single returns t for a place that takes one value of some kind. If t is one hole of XPath in a process with
// imports, it must select one node at most, and read must know any text that it gives.
func (t *Template) single(kind string, read func(text string, zone *time.Location) (Value, bool)) *Template {
	if t == nil || t.xpath == nil || t.xpath.context.Imported == nil {
		return t
	}
	x := t.xpath
	shape := func(result xpath.Value) (Value, error) {
		v, err := standardValue(result)
		if err != nil {
			return nil, &failure{InvalidExpressionValue, err.Error()}
		}
		switch v.(type) {
		case string, *xmltree.Node:
			if known, ok := read(trimXMLSpace(Text(v)), orUTC(x.context.Zone)); ok {
				return known, nil
			}
			return nil, &failure{InvalidExpressionValue, culprit(Text(v)) + " is not " + kind}
		}
		return v, nil
	}
	return computed(func(env Env) (Value, error) { return x.run(env, x.expr.Pass, shape) })
}

// AsCount returns t for a place that takes a counter.
func (t *Template) AsCount() *Template {
	return t.single("a number", func(text string, _ *time.Location) (Value, bool) { return looseNumber(text) })
}

var schemaDuration = regexp.MustCompile(`^-?P(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?([\d.]+S)?)?$`)

// AsDelay returns t for a place that takes the duration of a wait or an alarm.
func (t *Template) AsDelay() *Template {
	return t.single("an xsd:duration, such as PT90S", func(text string, _ *time.Location) (Value, bool) {
		d, err := ParseDuration(text)
		return d, err == nil && schemaDuration.MatchString(text)
	})
}

// AsDeadline returns t for a place that takes the time of a wait or an alarm.
func (t *Template) AsDeadline() *Template {
	return t.single("an xsd:dateTime or an xsd:date", func(text string, zone *time.Location) (Value, bool) { return ReadSchemaTime(text, zone) })
}

var (
	schemaTime = regexp.MustCompile(`^(-?(?:\d{4}|[1-9]\d{4,}))(-\d\d-\d\d)(T\d\d:\d\d:\d\d(?:\.\d+)?)?(Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00))?$`)
	endOfDay   = regexp.MustCompile(`^T24:00:00(\.0+)?$`)
)

// ReadSchemaTime reads an xsd:dateTime or an xsd:date. A year before or after those that a time can have is the first or the last.
func ReadSchemaTime(text string, zone *time.Location) (time.Time, bool) {
	parts := schemaTime.FindStringSubmatch(trimXMLSpace(text))
	if parts == nil {
		return time.Time{}, false
	}
	year, day, clock, offset := parts[1], parts[2], parts[3], parts[4]
	const firstLeapYear, lastLeapYear = "0000", "9996"
	if strings.HasPrefix(year, "-") {
		year = firstLeapYear
	} else if len(year) > len(lastLeapYear) {
		year = lastLeapYear
	}
	if !endOfDay.MatchString(clock) {
		return readTime(year+day+clock+offset, zone)
	}
	t, ok := readTime(year+day+offset, zone)
	return t.AddDate(0, 0, 1), ok
}
