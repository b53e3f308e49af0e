// Package programtest builds this module's programs for tests that run them, each once for a test binary.
package programtest

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"sync"
	"testing"
)

const module = "github.com/segno/segno/"

var (
	folder string
	// builds has, for each package, a function that builds it once.
	builds sync.Map
)

// Main is the TestMain of a package that uses Build. It removes the programs after the tests.
func Main(m *testing.M) {
	var err error
	if folder, err = os.MkdirTemp("", "segno-programs"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

// Build returns the file of a program, given its package's path within the module, such as cmd/segno.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	if folder == "" {
		t.Fatal("TestMain must call programtest.Main")
	}
	// Windows needs the ending, and no other system minds it.
	file := filepath.Join(folder, pkg, path.Base(pkg)+".exe")
	build, _ := builds.LoadOrStore(file, sync.OnceValue(func() error {
		cmd := exec.Command("go", "build", "-buildvcs=false", "-o", file, module+path.Clean(pkg))
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
		return nil
	}))
	if err := build.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return file
}
