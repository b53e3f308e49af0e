package sqlite

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"time"

	"github.com/ncruces/go-sqlite3"
)

var errDamaged = errors.New("the store is damaged")

const (
	timeBytes = 12
	// signBit is flipped in a time's seconds, so that those before 1970 sort first.
	signBit = 1 << 63
	// longestKey is the longest that is indexed as it is.
	longestKey = 128
)

func bind(s *sqlite3.Stmt, i int, arg any) error {
	switch arg := arg.(type) {
	case int64:
		return s.BindInt64(i, arg)
	case int:
		return s.BindInt(i, arg)
	case bool:
		return s.BindBool(i, arg)
	case string:
		return s.BindBlob(i, []byte(arg))
	case value:
		if arg.chunk != 0 {
			return s.BindInt64(i, arg.chunk)
		}
		return s.BindBlob(i, arg.small)
	case time.Time:
		if arg.IsZero() {
			return s.BindNull(i)
		}
		var data [timeBytes]byte
		binary.BigEndian.PutUint64(data[:], uint64(arg.Unix())^signBit)
		binary.BigEndian.PutUint32(data[8:], uint32(arg.Nanosecond()))
		return s.BindBlob(i, data[:])
	case []string:
		return s.BindBlob(i, pack(arg))
	}
	panic("sqlite: an argument has a type that no column has")
}

func pack(list []string) (data []byte) {
	for _, text := range list {
		data = append(binary.AppendUvarint(data, uint64(len(text))), text...)
	}
	return data
}

func (c *conn) unpack(data []byte) (list []string) {
	for len(data) > 0 {
		length, n := binary.Uvarint(data)
		if n <= 0 || length > uint64(len(data)-n) {
			c.fail(errDamaged)
			return nil
		}
		end := n + int(length)
		list, data = append(list, string(data[n:end])), data[end:]
	}
	return list
}

// abridged is what stands for a key in an index, where SQLite would read the whole of a long one to compare it.
// Its length tells it from any key that stands for itself.
func abridged(key string) string {
	if len(key) <= longestKey {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return key[:longestKey] + string(sum[:])
}

// row reads the columns of a result from left to right.
type row struct {
	conn   *conn
	stmt   *sqlite3.Stmt
	column int
}

func (r *row) next() int {
	r.column++
	return r.column - 1
}

func (r *row) int64() int64 { return r.stmt.ColumnInt64(r.next()) }
func (r *row) int() int     { return int(r.int64()) }
func (r *row) bool() bool   { return r.int64() != 0 }
func (r *row) text() string { return string(r.raw()) }

// raw is valid only until SQLite is next called.
func (r *row) raw() []byte { return r.stmt.ColumnRawBlob(r.next()) }

func (r *row) time() time.Time {
	data := r.raw()
	if len(data) == timeBytes {
		return time.Unix(int64(binary.BigEndian.Uint64(data)^signBit), int64(binary.BigEndian.Uint32(data[8:]))).UTC()
	}
	if len(data) != 0 {
		r.conn.fail(errDamaged)
	}
	return time.Time{}
}

func (r *row) list() []string { return r.conn.unpack(r.raw()) }

func (r *row) value() value {
	switch r.stmt.ColumnType(r.column) {
	case sqlite3.INTEGER:
		return value{chunk: r.int64()}
	case sqlite3.NULL:
		r.next()
		return value{}
	}
	if data := r.raw(); len(data) > 0 {
		return value{small: bytes.Clone(data)}
	}
	return value{small: []byte{}}
}

// chunk reads a value only as far as to tell where its chunks are, if it has any.
func (r *row) chunk() value {
	if r.stmt.ColumnType(r.column) == sqlite3.INTEGER {
		return r.value()
	}
	r.next()
	return value{}
}
