package memory

import (
	"encoding/binary"
	"slices"
	"time"
)

// packer turns a record into bytes, or back. One function lists the fields for both directions.
type packer struct {
	data    []byte
	reading bool
}

func number[T ~int | ~int64](p *packer, n *T) {
	if !p.reading {
		p.data = binary.AppendVarint(p.data, int64(*n))
		return
	}
	read, size := binary.Varint(p.data)
	*n, p.data = T(read), p.data[size:]
}

// sized returns n if writing, and otherwise the number that is read in its place.
func (p *packer) sized(n int) int {
	number(p, &n)
	return n
}

func (p *packer) cut(size int) (data []byte) {
	data, p.data = slices.Clip(p.data[:size]), p.data[size:]
	return data
}

func (p *packer) bool(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	*b = p.sized(n) == 1
}

func (p *packer) time(t *time.Time) {
	seconds, nanoseconds := t.Unix(), t.Nanosecond()
	number(p, &seconds)
	if number(p, &nanoseconds); p.reading {
		*t = time.Unix(seconds, int64(nanoseconds)).UTC()
	}
}

func text[T ~string](p *packer, s *T) {
	if size := p.sized(len(*s)); p.reading {
		*s = T(p.cut(size))
	} else {
		p.data = append(p.data, *s...)
	}
}

func (p *packer) texts(list *[]string) {
	if n := p.sized(len(*list)); p.reading && n > 0 {
		*list = make([]string, n)
	}
	for i := range *list {
		text(p, &(*list)[i])
	}
}

// blob tells nil from empty. What it reads shares the packed bytes.
func blob[T ~[]byte](p *packer, data *T) {
	present := *data != nil
	if p.bool(&present); !present {
		return
	}
	if size := p.sized(len(*data)); p.reading {
		*data = p.cut(size)
	} else {
		p.data = append(p.data, *data...)
	}
}
