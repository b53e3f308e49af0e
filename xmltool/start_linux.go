package xmltool

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// memoryBytes stops a stylesheet that grows without end before the machine suffers.
const memoryBytes = 4 << 30

// start starts a program that dies with the engine, and that a terminal's interrupt does not reach.
func start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return err
	}
	// This fails if the program has ended, or has a lower limit already.
	_ = unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: memoryBytes, Max: memoryBytes}, nil)
	return nil
}
