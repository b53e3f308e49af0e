package postgres

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// table gathers rows as one array for each column, which a statement takes apart with unnest.
// That is faster in the select list, where the server does not first copy each array.
type table struct {
	columns []column
	// expected, if set, is about how many rows there will be.
	expected int
}

// add adds a row. Each column must have the same type in every row. A string is sent as bytes, and a list as text.
func (t *table) add(values ...any) {
	if t.columns == nil {
		t.columns = make([]column, len(values))
		defer t.makeRoom()
	}
	for i, value := range values {
		switch c := &t.columns[i]; value := value.(type) {
		case int64:
			c.addInt(&value)
		case *int64:
			c.addInt(value)
		case int:
			c.addInt(new(int64(value)))
		case bool:
			if c.add(pgtype.BoolOID, []byte{0}); value {
				c.items[len(c.items)-1] = 1
			}
		case []byte:
			c.add(pgtype.ByteaOID, value)
		case string:
			c.add(pgtype.ByteaOID, []byte(value))
		case digest:
			c.add(pgtype.ByteaOID, value[:])
		case time.Time:
			c.add(pgtype.ByteaOID, encodeTime(value))
		default:
			c.add(pgtype.TextOID, []byte(encodeList(value.([]string))))
		}
	}
}

// makeRoom takes the first row as typical, unless an item of it is large.
func (t *table) makeRoom() {
	const large = 512
	for i := 0; i < len(t.columns) && t.expected > 1; i++ {
		c := &t.columns[i]
		c.items = slices.Grow(c.items, min(len(c.items), large)*t.expected)
	}
}

// write queues a statement with the rows, if there are any, and forgets them.
func (t *table) write(s *session, sql string) {
	if t.columns == nil {
		return
	}
	arrays := make([]any, len(t.columns))
	for i := range arrays {
		arrays[i] = &t.columns[i]
	}
	s.queue(sql, arrays...)
	t.columns = nil
}

// located returns the end of a statement that changes the rows r of a table, which the transaction has locked, for the
// rows u of its input. A plain join, if it was planned while the table was empty, could read the whole table each time.
func located(name, input, match string) string {
	return input + `, lateral (select ctid as place from ` + name + ` where ` + match + ` limit 1) found where r.ctid = found.place`
}

// column is an array in PostgreSQL's binary form. The driver would make that by reflection, with an allocation for each item.
type column struct {
	oid, length, hasNull uint32
	items                []byte
}

// add takes nil for null.
func (c *column) add(oid uint32, item []byte) {
	size := uint32(len(item))
	if item == nil {
		size, c.hasNull = math.MaxUint32, 1
	}
	c.oid, c.length, c.items = oid, c.length+1, append(binary.BigEndian.AppendUint32(c.items, size), item...)
}

func (c *column) addInt(n *int64) {
	var item []byte
	if n != nil {
		item = binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(*n))
	}
	c.add(pgtype.Int8OID, item)
}

// columnCodec is the codec of an array type, and also takes a column.
type columnCodec struct{ pgtype.Codec }

func acceptColumns(types *pgtype.Map) {
	for _, oid := range []uint32{pgtype.Int8ArrayOID, pgtype.BoolArrayOID, pgtype.ByteaArrayOID, pgtype.TextArrayOID} {
		t, _ := types.TypeForOID(oid)
		types.RegisterType(&pgtype.Type{Name: t.Name, OID: oid, Codec: columnCodec{t.Codec}})
	}
}

func (c columnCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, ok := value.(*column); ok && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.Codec.PlanEncode(types, oid, format, value)
}

func (columnCodec) Encode(value any, data []byte) ([]byte, error) {
	const dimensions, lowerBound = 1, 1
	c := value.(*column)
	data = slices.Grow(data, 5*4+len(c.items))
	for _, n := range [...]uint32{dimensions, c.hasNull, c.oid, c.length, lowerBound} {
		data = binary.BigEndian.AppendUint32(data, n)
	}
	return append(data, c.items...), nil
}
