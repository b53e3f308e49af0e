package exec

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// group is a program and all that it starts.
type group struct {
	id int
	// tether is a pipe of which only the engine has the ends. Closing either makes the kernel signal the
	// owner of the other, so the whole group dies with the engine. Pdeathsig reaches only the program itself.
	tether [2]int
}

// startGroup gives the program a session, so that Ctrl-C is the engine's alone and no prompt waits at a terminal.
func startGroup(command *exec.Cmd) (*group, error) {
	g := &group{}
	if err := unix.Pipe2(g.tether[:], unix.O_CLOEXEC); err != nil {
		return nil, os.NewSyscallError("pipe2", err)
	}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	if err := command.Start(); err != nil {
		g.release()
		return nil, err
	}
	g.id = command.Process.Pid
	g.setTether(unix.F_SETSIG, int(unix.SIGKILL))
	g.setTether(unix.F_SETOWN, -g.id)
	g.setTether(unix.F_SETFL, unix.O_ASYNC)
	return g, nil
}

// setTether may fail in a sandbox, which leaves Pdeathsig.
func (g *group) setTether(setting, value int) {
	for _, end := range g.tether {
		_, _ = unix.FcntlInt(uintptr(end), setting, value)
	}
}

func (g *group) kill() { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

// release lets what is left of the group outlive the engine.
func (g *group) release() {
	g.setTether(unix.F_SETFL, 0)
	for _, end := range g.tether {
		_ = unix.Close(end)
	}
}
