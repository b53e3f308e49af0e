package segno

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/xmltool"
)

// Process is a checked process, ready to run.
type Process = dsl.Process

// CheckErrors is the error for a file that has mistakes. It has all of them, each with its position.
type CheckErrors = source.Errors

// Bindings say where partners are, by their names. "PROCESS/PARTNER" is for one process, and wins over "PARTNER".
type Bindings = map[string]*dsl.Binding

// Loader reads processes. The zero Loader reads the machine's files, within the default limits.
type Loader struct {
	// FS, if set, is where files are read.
	FS     fs.FS
	Limits source.Limits
}

// Load reads and checks a process file.
func Load(file string) (*Process, error) { return Loader{}.Load(file) }

// LoadFS reads and checks a process file in a file system, such as an embed.FS.
func LoadFS(fsys fs.FS, file string) (*Process, error) { return Loader{FS: fsys}.Load(file) }

// Parse checks a process that uses no other file. Errors call it by the name.
func Parse(name string, yaml []byte) (*Process, error) { return dsl.Parse(name, yaml, dsl.Options{}) }

// LoadBindings reads the partners of a bindings file.
func LoadBindings(file string) (Bindings, error) { return Loader{}.LoadBindings(file) }

// LoadBindings reads the partners of a bindings file.
func (l Loader) LoadBindings(file string) (Bindings, error) {
	read, err := l.LoadBindingsFile(file)
	if err != nil {
		return nil, err
	}
	return read.Partners, nil
}

// LoadBindingsFile reads a bindings file, with its sources, which package sources runs.
func (l Loader) LoadBindingsFile(file string) (*dsl.BindingsFile, error) {
	data, err := l.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return dsl.ParseBindings(file, data, l.Limits)
}

// Load reads and checks a process file.
func (l Loader) Load(file string) (*Process, error) {
	data, err := l.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return dsl.Parse(file, data, l.Options(file))
}

// Options returns the options with which to compile a process that is written in a file, and all that it uses.
func (l Loader) Options(file string) dsl.Options {
	o := l.ownOptions(file)
	o.Library = l.Library()
	return o
}

// Library returns a new library, which processes can share in their Options so that what they use is compiled once.
func (l Loader) Library() *dsl.Library {
	library := &dsl.Library{ReadFile: l.ReadFile, Options: l.ownOptions}
	if l.FS == nil {
		library.Identify = realName
	}
	return library
}

// realName does not follow a link that is the file itself, whose paths start from the folder of the link.
func realName(file string) string {
	folder, err := filepath.Abs(filepath.Dir(file))
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return file
	}
	return filepath.Join(folder, filepath.Base(file))
}

func (l Loader) ownOptions(file string) dsl.Options {
	return dsl.Options{Limits: l.Limits, XML: xmltool.Programs{}, ReadFile: func(used string) ([]byte, error) {
		name := path.Join(path.Dir(filepath.ToSlash(file)), used)
		data, err := l.ReadFile(name)
		if limit := l.Limits.OrDefaults().FileBytes; len(data) > limit {
			return nil, fmt.Errorf("%s is larger than the limit of %d bytes", name, limit)
		}
		return data, err
	}}
}

// ReadFile reads a file, but no more of it than it takes to see that it is past the limit.
func (l Loader) ReadFile(name string) ([]byte, error) {
	open := func(name string) (fs.File, error) { return os.Open(name) }
	if l.FS != nil {
		open = l.FS.Open
	}
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(l.Limits.OrDefaults().FileBytes)+1))
}
