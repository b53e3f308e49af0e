package exec

import (
	"context"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// linger is how long a program's output may stay open after the program has exited, as when it goes
// through a filter that has yet to finish.
const linger = time.Second

// output is what a program wrote. Past the limit, stdout has one byte more than that.
type output struct {
	stdout []byte
	stderr tail
}

// run returns once the program has ended, and its ProcessState says how. An error means that it did not
// start, or that the context ended.
func run(ctx context.Context, command *exec.Cmd, stdin []byte, limit int) (*output, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Linux signals a child when the thread that started it ends, so that thread must not go to another goroutine.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pipes, group, err := start(command)
	if err != nil {
		return nil, err
	}
	defer group.release()
	defer pipes.close()

	go func() {
		// A program need not read its input.
		_, _ = pipes.stdin.Write(stdin)
		pipes.stdin.Close()
	}()
	var out output
	var reading sync.WaitGroup
	reading.Go(func() {
		out.stdout, _ = io.ReadAll(io.LimitReader(pipes.stdout, min(int64(limit), math.MaxInt64-1)+1))
		if len(out.stdout) > limit {
			group.kill()
		}
	})
	reading.Go(func() { _, _ = io.Copy(&out.stderr, pipes.stderr) })
	read, exited := after(reading.Wait), after(func() { _ = command.Wait() })

	select {
	case <-exited:
	case <-ctx.Done():
		group.kill()
		// One that is stuck in the kernel cannot die yet, and must not hold up the engine's Close.
		closedSoon(context.Background(), exited)
		return nil, ctx.Err()
	}
	if closedSoon(ctx, read) {
		return &out, nil
	}
	group.kill()
	if !closedSoon(ctx, read) {
		pipes.close() // their holder has left the group
		<-read
	}
	return &out, ctx.Err()
}

// after returns a channel that is closed when wait has returned.
func after(wait func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		wait()
		close(done)
	}()
	return done
}

func closedSoon(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
	case <-time.After(linger):
	}
	return false
}

// streams has one end of each of a program's three pipes. They are not left to os/exec, whose Wait cannot
// tell the program's exit from the closing of its output.
type streams struct{ stdin, stdout, stderr *os.File }

func (s *streams) close() {
	s.stdin.Close()
	s.stdout.Close()
	s.stderr.Close()
}

func start(command *exec.Cmd) (_ *streams, _ *group, err error) {
	var ours, its streams
	defer func() {
		if its.close(); err != nil {
			ours.close()
		}
	}()
	if its.stdin, ours.stdin, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	if ours.stdout, its.stdout, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	if ours.stderr, its.stderr, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	command.Stdin, command.Stdout, command.Stderr = its.stdin, its.stdout, its.stderr
	group, err := startGroup(command)
	return &ours, group, err
}
