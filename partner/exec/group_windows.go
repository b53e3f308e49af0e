package exec

import (
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a program and all that it starts: a job, which Windows ends when the engine's handle to it closes.
type group struct {
	mu  sync.Mutex
	job windows.Handle
}

// startGroup gives the program a process group as well, so that Ctrl-C is the engine's alone.
func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, os.NewSyscallError("CreateJobObject", err)
	}
	g := &group{job: job}
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err = g.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err == nil {
		err = command.Start()
	}
	if err != nil {
		g.release()
		return nil, err
	}
	// This fails for a program that has ended already.
	_ = command.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return g, nil
}

func (g *group) limit(flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags
	var pinner runtime.Pinner
	pinner.Pin(&limits) // the call takes its address as a number
	defer pinner.Unpin()
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return os.NewSyscallError("SetInformationJobObject", err)
}

func (g *group) kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.job != 0 {
		_ = windows.TerminateJobObject(g.job, 1)
	}
}

// release lets what is left of the group outlive the engine.
func (g *group) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	_ = g.limit(0)
	_ = windows.CloseHandle(g.job)
	g.job = 0
}
