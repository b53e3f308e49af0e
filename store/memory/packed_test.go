package memory

import (
	"reflect"
	"testing"
	"time"

	"github.com/segno/segno/store"
)

// fill gives every exported field a value of its own, so that one which is added and not packed fails the test.
func fill(v reflect.Value, n *int) {
	*n++
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(*n))
	case reflect.Uint8:
		v.SetUint(uint64(*n))
	case reflect.String:
		v.SetString(string(rune('a' + *n)))
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), n)
	default:
		if at, isTime := v.Addr().Interface().(*time.Time); isTime {
			*at = time.Unix(int64(*n), int64(*n)).UTC()
			return
		}
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field, n)
			}
		}
	}
}

func comesBack[T any](t *testing.T, fields func(*packer, *T), records ...T) {
	t.Helper()
	s := newShelf(fields)
	for _, want := range append(records, filled[T]()) {
		s.put(1, &want, true)
		if got, found := s.get(1); !found || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v came back as %+v", want, got)
		}
	}
}

func filled[T any]() (record T) {
	fill(reflect.ValueOf(&record).Elem(), new(int))
	return record
}

func TestWhatIsPackedComesBackWhole(t *testing.T) {
	comesBack(t, instanceFields, instance{}, instance{state: []byte{1}, head: records{2}, history: records{3}})
	comesBack(t, messageFields, store.Message{}, store.Message{Body: []byte{}, Outcome: make([]byte, 2*scratchBytes)})
	comesBack(t, historyFields, store.HistoryRecord{})
}
