package codec

import (
	"fmt"
	"slices"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// The first byte of a value.
const (
	nullValue = iota
	falseValue
	trueValue
	intValue
	decimalValue
	textValue
	listValue
	mapValue
	timeValue
	durationValue
	xmlValue
)

// maxDepth leaves room for a process to wrap a message that is itself as deep as messages may be.
const maxDepth = 4 * expr.MaxDepth

// Value codes a field.
func (c *Coder) Value(tag byte, v *expr.Value) {
	switch {
	case !c.Field(tag, *v != nil):
	case c.reading:
		*v = c.readValue(0)
	default:
		c.writeValue(*v, 0)
	}
}

// Fault codes a field.
func (c *Coder) Fault(tag byte, fault **expr.Fault) {
	Optional(c, tag, fault, func(c *Coder, f *expr.Fault) {
		String(c, 1, &f.Name)
		String(c, 2, &f.Message)
		c.Value(3, &f.Data)
	})
}

func (c *Coder) writeValue(v expr.Value, depth int) {
	switch {
	case depth > maxDepth:
		c.Fail(ErrTooDeep)
	case len(c.data) > c.limit:
		c.Fail(ErrTooLarge)
	}
	if c.err != nil {
		return
	}
	switch v := v.(type) {
	case nil:
		c.Kind(nullValue)
	case bool:
		if v {
			c.Kind(trueValue)
		} else {
			c.Kind(falseValue)
		}
	case int:
		c.Kind(intValue)
		c.writeInt(int64(v))
	case expr.Decimal:
		c.Kind(decimalValue)
		c.writeString(v.String())
	case string:
		c.Kind(textValue)
		c.writeString(v)
	case []any:
		c.Kind(listValue)
		c.writeInt(int64(len(v)))
		for _, item := range v {
			c.writeValue(item, depth+1)
		}
	case map[string]any:
		c.writeMap(v, depth)
	case time.Time:
		_, offset := v.Zone()
		c.Kind(timeValue)
		c.writeTime(v)
		c.writeInt(int64(offset))
	case expr.Duration:
		c.Kind(durationValue)
		c.writeInt(int64(v.Months))
		c.writeInt(int64(v.Days))
		c.writeInt(int64(v.Clock))
	case *xmltree.Node:
		c.Kind(xmlValue)
		c.writeString(v.String())
	default:
		c.Fail(fmt.Errorf("a %T is not a value", v))
	}
}

// writeMap sorts the keys, so that equal states have equal bytes.
func (c *Coder) writeMap(m map[string]any, depth int) {
	keys := make([]string, 0, 8)
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	c.Kind(mapValue)
	c.writeInt(int64(len(keys)))
	for _, key := range keys {
		c.writeString(key)
		c.writeValue(m[key], depth+1)
	}
}

func (c *Coder) readValue(depth int) expr.Value {
	if depth > maxDepth {
		c.Fail(ErrDamaged)
	}
	switch c.readByte() {
	case nullValue:
		return nil
	case falseValue:
		return false
	case trueValue:
		return true
	case intValue:
		return int(c.readInt())
	case decimalValue:
		if number, ok := expr.ParseNumber(c.readString()); ok {
			return number
		}
	case textValue:
		return c.readString()
	case listValue:
		list := make([]any, c.readLength())
		for i := range list {
			list[i] = c.readValue(depth + 1)
		}
		return list
	case mapValue:
		n := c.readLength()
		m := make(map[string]any, n)
		for range n {
			key := c.readString()
			m[key] = c.readValue(depth + 1)
		}
		return m
	case timeValue:
		t := c.readTime()
		if offset := c.readInt(); offset != 0 {
			return t.In(time.FixedZone("", int(offset)))
		}
		return t
	case durationValue:
		return expr.Duration{Months: int(c.readInt()), Days: int(c.readInt()), Clock: time.Duration(c.readInt())}
	case xmlValue:
		if element, err := xmltree.ParseText(c.readString()); err == nil {
			return element
		}
	}
	c.Fail(ErrDamaged)
	return nil
}
