//go:build unix && !linux

package exec

import (
	"os/exec"
	"syscall"
)

// group is a program and all that it starts. This system cannot end it when the engine is killed.
type group struct{ id int }

// startGroup gives the program a session, so that Ctrl-C is the engine's alone and no prompt waits at a terminal.
func startGroup(command *exec.Cmd) (*group, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &group{command.Process.Pid}, nil
}

func (g *group) kill() { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

func (g *group) release() {}
