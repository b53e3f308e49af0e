//go:build !linux && !darwin && !windows

package sqlite

import (
	"errors"
	"os"
)

func lock(*os.File) error { return errors.New("the SQLite store needs Linux, macOS or Windows") }

func unlock(*os.File) {}
