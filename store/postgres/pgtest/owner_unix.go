//go:build unix

package pgtest

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"strconv"
	"syscall"
)

// owner returns who runs the server in place of root, whom PostgreSQL refuses, or nil if this program is not root's.
func owner() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.ParseInt(nobody.Uid, 10, 64)
	gid, gidErr := strconv.ParseInt(nobody.Gid, 10, 64)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

func handOver(paths ...string) error {
	to, err := owner()
	for i := 0; to != nil && err == nil && i < len(paths); i++ {
		err = os.Chown(paths[i], int(to.Uid), int(to.Gid))
	}
	return err
}

// runAsOwner also gives the command a process group of its own, so that the guard outlives a signal to this program's.
func runAsOwner(cmd *exec.Cmd) error {
	credential, err := owner()
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: credential, Setpgid: true}
	return err
}
