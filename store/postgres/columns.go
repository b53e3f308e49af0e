package postgres

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strings"
	"time"
)

// text scans a string that is stored as bytes.
type text string

func (t *text) ScanBytes(b []byte) error {
	*t = text(b)
	return nil
}

// moment scans a time. timestamptz has neither the nanoseconds nor the years.
type moment time.Time

func encodeTime(t time.Time) []byte {
	if t.IsZero() {
		return nil
	}
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(make([]byte, 0, 12), uint64(t.Unix())^1<<63), uint32(t.Nanosecond()))
}

func (m *moment) ScanBytes(b []byte) error {
	switch len(b) {
	case 0:
		*m = moment{}
	case 12:
		*m = moment(time.Unix(int64(binary.BigEndian.Uint64(b)^1<<63), int64(binary.BigEndian.Uint32(b[8:]))).UTC())
	default:
		return errors.New("a stored time is damaged")
	}
	return nil
}

// list scans a list of strings. An array would do, but arrays of different lengths cannot be sent as one column.
type list []string

func encodeList(items []string) string {
	var encoded []byte
	for _, item := range items {
		encoded = append(hex.AppendEncode(encoded, []byte(item)), ',')
	}
	return string(encoded)
}

func (l *list) ScanBytes(b []byte) error {
	*l = nil
	for item := range strings.SplitAfterSeq(string(b), ",") {
		if item != "" {
			decoded, err := hex.DecodeString(item[:len(item)-1])
			if err != nil {
				return err
			}
			*l = append(*l, string(decoded))
		}
	}
	return nil
}

// digest stands for some names in an index. That of one name is the start of its SHA-256, as SQL can compute it too.
type digest [16]byte

func digestOf(names ...string) digest {
	var joined []byte
	for i, name := range names {
		if i < len(names)-1 {
			joined = binary.AppendUvarint(joined, uint64(len(name)))
		}
		joined = append(joined, name...)
	}
	sum := sha256.Sum256(joined)
	return digest(sum[:len(digest{})])
}

func (d digest) bytes() []byte { return d[:] }

func (d digest) lock() int64 { return int64(binary.BigEndian.Uint64(d[:])) }

func (d *digest) ScanBytes(b []byte) error {
	copy(d[:], b)
	return nil
}

func digests(names []string) [][]byte {
	all := make([][]byte, len(names))
	for i, name := range names {
		all[i] = digestOf(name).bytes()
	}
	return all
}
