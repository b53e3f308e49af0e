//go:build !linux

package xmltool

import "os/exec"

func start(cmd *exec.Cmd) error { return cmd.Start() }
