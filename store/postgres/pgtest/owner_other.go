//go:build !unix

package pgtest

import (
	"errors"
	"os/exec"
)

var errNotUnix = errors.New("a throw-away PostgreSQL needs Unix; set SEGNO_TEST_POSTGRES")

func handOver(...string) error   { return errNotUnix }
func runAsOwner(*exec.Cmd) error { return errNotUnix }
