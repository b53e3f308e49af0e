// Package codec is the binary form in which values and records are stored.
//
// A record is a run of fields in rising order of their tags, then a zero. A field that has its zero value is
// left out, so a later release can add fields and still read what this one wrote. One function describes a
// record for both directions, so writing and reading cannot drift apart.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"sync"
	"time"
)

var (
	// ErrTooLarge means that writing stopped at the limit.
	ErrTooLarge = errors.New("the data is past the size limit")
	// ErrTooDeep means that a value is nested too deeply to store.
	ErrTooDeep = errors.New("a value is nested too deeply to be stored")
	// ErrDamaged means that the bytes are not what this release writes.
	ErrDamaged = errors.New("the stored data is damaged, or is from a newer release")
)

// Coder writes or reads records. After the first error it does nothing.
type Coder struct {
	data    []byte
	reading bool
	limit   int
	err     error
}

// scratchBytes is the room that a writer starts with, which is enough for most steps.
const scratchBytes = 4096

var writers = sync.Pool{New: func() any { return &Coder{data: make([]byte, 0, scratchBytes)} }}

// Writer returns a coder that writes about limit bytes at most.
func Writer(limit int) *Coder {
	c := writers.Get().(*Coder)
	c.data, c.limit, c.err = c.data[:0], limit, nil
	return c
}

// Reader returns a coder that reads data.
func Reader(data []byte) *Coder { return &Coder{data: data, reading: true} }

// Reading tells the direction.
func (c *Coder) Reading() bool { return c.reading }

// More reports whether there is more to read.
func (c *Coder) More() bool { return c.err == nil && len(c.data) > 0 }

// Bytes returns what was written. The coder must not be used afterwards.
func (c *Coder) Bytes() ([]byte, error) {
	if cap(c.data) > scratchBytes {
		return c.data, c.err
	}
	defer writers.Put(c)
	return bytes.Clone(c.data), c.err
}

// Err returns the first error.
func (c *Coder) Err() error { return c.err }

// Fail records an error, unless there is one already.
func (c *Coder) Fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Kind writes or reads the byte that tells one kind of record from another.
func (c *Coder) Kind(kind byte) byte {
	if c.reading {
		return c.readByte()
	}
	c.data = append(c.data, kind)
	return kind
}

// End closes a record.
func (c *Coder) End() {
	if c.Kind(0) != 0 {
		c.Fail(ErrDamaged)
	}
}

// Field reports whether the field follows: in writing, if it is present; in reading, if its tag is next.
// It is small enough to be inlined, as most fields are absent.
func (c *Coder) Field(tag byte, present bool) bool { return (present || c.reading) && c.tag(tag) }

func (c *Coder) tag(tag byte) bool {
	if c.err != nil || c.reading && (len(c.data) == 0 || c.data[0] != tag) {
		return false
	}
	c.Kind(tag)
	return true
}

// Bool codes a field.
func (c *Coder) Bool(tag byte, v *bool) {
	if c.Field(tag, *v) && c.reading {
		*v = true
	}
}

// Int codes a field.
func Int[T ~int | ~int64 | ~uint8](c *Coder, tag byte, v *T) {
	switch {
	case !c.Field(tag, *v != 0):
	case c.reading:
		*v = T(c.readInt())
	default:
		c.writeInt(int64(*v))
	}
}

// String codes a field.
func String[T ~string](c *Coder, tag byte, v *T) {
	switch {
	case !c.Field(tag, *v != ""):
	case c.reading:
		*v = T(c.readString())
	default:
		c.writeString(string(*v))
	}
}

// Time codes an instant, which comes back in UTC.
func (c *Coder) Time(tag byte, v *time.Time) {
	switch {
	case !c.Field(tag, !v.IsZero()):
	case c.reading:
		*v = c.readTime()
	default:
		c.writeTime(*v)
	}
}

// List codes a field that is a list of records.
func List[T any](c *Coder, tag byte, list *[]T, fields func(*Coder, *T)) {
	if !c.Field(tag, len(*list) > 0) {
		return
	}
	if c.reading {
		*list = make([]T, c.readLength())
	} else {
		c.writeInt(int64(len(*list)))
	}
	for i := range *list {
		fields(c, &(*list)[i])
		c.End()
	}
}

// Optional codes a field that is a record or nil.
func Optional[T any](c *Coder, tag byte, record **T, fields func(*Coder, *T)) {
	if !c.Field(tag, *record != nil) {
		return
	}
	if c.reading {
		*record = new(T)
	}
	fields(c, *record)
	c.End()
}

func (c *Coder) writeInt(n int64) { c.data = binary.AppendVarint(c.data, n) }

func (c *Coder) writeString(s string) {
	if len(c.data)+len(s) > c.limit {
		c.Fail(ErrTooLarge)
		return
	}
	c.writeInt(int64(len(s)))
	c.data = append(c.data, s...)
}

func (c *Coder) writeTime(t time.Time) {
	c.writeInt(t.Unix())
	c.writeInt(int64(t.Nanosecond()))
}

func (c *Coder) readByte() byte {
	if !c.More() {
		c.Fail(ErrDamaged)
		return 0
	}
	b := c.data[0]
	c.data = c.data[1:]
	return b
}

func (c *Coder) readInt() int64 {
	n, size := binary.Varint(c.data)
	if size <= 0 {
		c.Fail(ErrDamaged)
		return 0
	}
	c.data = c.data[size:]
	return n
}

// readLength reads a count of things that take at least a byte each, so damage cannot ask for much memory.
func (c *Coder) readLength() int {
	n := c.readInt()
	if n < 0 || n > int64(len(c.data)) || c.err != nil {
		c.Fail(ErrDamaged)
		return 0
	}
	return int(n)
}

func (c *Coder) readString() string {
	n := c.readLength()
	s := string(c.data[:n])
	c.data = c.data[n:]
	return s
}

func (c *Coder) readTime() time.Time {
	seconds := c.readInt()
	return time.Unix(seconds, c.readInt()).UTC()
}
