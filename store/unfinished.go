package store

import "errors"

// CopyMark is the name of a mark that a store has from the first write of a copy into it until the copy is verified.
const CopyMark = "unfinished copy"

// ErrUnfinished means that a store has only part of another.
var ErrUnfinished = errors.New("the store is an unfinished copy; run 'segno store copy' again")

// CheckWhole returns ErrUnfinished for a store that no engine may run on.
func CheckWhole(r Reader) error {
	mark, err := r.Mark(CopyMark)
	if err == nil && mark != "" {
		return ErrUnfinished
	}
	return err
}
