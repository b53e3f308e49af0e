package dsl

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
)

// Library follows uses. It compiles each file once, however many processes it is given and however they use each other.
// It is not safe for concurrent use.
type Library struct {
	// ReadFile reads a file by the kind of name that a source.File has.
	ReadFile func(name string) ([]byte, error)
	// Options returns those for the process in a file. Their Library is not used.
	Options func(name string) Options
	// Identify, if set, returns the same text for all names of one file.
	Identify func(name string) string

	units map[string]*unit
}

// unit is a process or a table in a library.
type unit struct {
	file *source.File
	// name is known even if there are mistakes, unless it is one of them.
	name string
	// A process has its compiler. A table has none, and no table either if it has mistakes.
	compiler *compiler
	table    *decision.Table
	// used has a unit for each entry of a process's Uses, or nil where the file could not be had.
	used []*unit
	// mistakes are the file's own. They are complete once it is checked.
	mistakes source.Errors
	checked  bool
}

// Table is decision.Compile for a whole file, which a process may use too.
func (l *Library) Table(f *source.File) *decision.Table {
	u := l.units[l.identify(f.Name)]
	if u == nil || u.compiler != nil || !bytes.Equal(u.file.Data, f.Data) {
		u = l.addTable(f)
	}
	u.check()
	u.reportIn(f)
	return u.table
}

func (l *Library) identify(name string) string {
	if l.Identify != nil {
		return l.Identify(name)
	}
	return path.Clean(filepath.ToSlash(name))
}

func (l *Library) keep(u *unit) {
	if l.units == nil {
		l.units = map[string]*unit{}
	}
	l.units[l.identify(u.file.Name)] = u
}

// compile records in f the mistakes of the process and of all that it uses.
func (l *Library) compile(f *source.File, root *source.Node, o Options) *Process {
	u := l.units[l.identify(f.Name)]
	if u == nil || u.compiler == nil || root != f.Root || !bytes.Equal(u.file.Data, f.Data) {
		u = l.addProcess(f, root, o)
	}
	reached := u.reach()
	for _, r := range reached {
		r.check()
	}
	for _, r := range reached {
		r.reportIn(f)
	}
	checkNames(f, reached)
	return u.compiler.process
}

func (l *Library) addTable(f *source.File) *unit {
	u := &unit{file: f, table: decision.Compile(f, f.Root)}
	if n := f.Root.Get("decision"); n != nil {
		u.name = n.Text
	}
	l.keep(u)
	return u
}

func (l *Library) addProcess(f *source.File, root *source.Node, o Options) *unit {
	c := compileAlone(f, root, o)
	u := &unit{file: f, name: c.process.Name, compiler: c}
	if root == f.Root {
		l.keep(u)
	}
	for i := range c.process.Uses {
		use := &c.process.Uses[i]
		used := l.follow(c, use)
		u.used = append(u.used, used)
		switch {
		case used == nil:
		case used.compiler != nil:
			use.Process = used.compiler.process
		default:
			use.Table = used.table
		}
	}
	return u
}

// follow returns nil if the entry names neither a process nor a table.
func (l *Library) follow(user *compiler, use *Use) *unit {
	name := filepath.ToSlash(filepath.Join(filepath.Dir(user.file.Name), use.Path))
	if u := l.units[l.identify(name)]; u != nil {
		return u
	}
	data, err := l.ReadFile(name)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		e := user.errorf(use.Pos, "the file %s does not exist: uses takes paths from the folder of this file", shorten(use.Path))
		if path.Ext(use.Path) == "" {
			e.Suggestion = "write the whole name of the file, such as " + shorten(use.Path) + ".yaml"
		}
		return nil
	}
	if err != nil {
		user.errorf(use.Pos, "the file %s cannot be read: %v", shorten(use.Path), err)
		return nil
	}
	o := l.Options(name)
	f := source.Read(name, data, o.Limits)
	switch root := f.Root; {
	case root == nil && f.Err() != nil:
	case root.Get("tests") != nil && root.Get("do") == nil:
		user.errorf(use.Pos, "%s is a test file: uses takes processes and decision tables", shorten(use.Path))
		return nil
	case decision.Is(root):
		return l.addTable(f)
	case root.Get("process") == nil && root.Get("do") == nil && root.Get("segno") == nil:
		user.errorf(use.Pos, "%s is neither a process nor a decision table", shorten(use.Path)).
			Suggestion = "WSDL and XSD files go under imports"
		return nil
	}
	return l.addProcess(f, f.Root, o)
}

// reached is a unit, and the entry of the first process's uses that leads to it.
type reached struct {
	*unit
	through source.Pos
}

// reach returns u and all that it uses, directly or not, the nearest first.
func (u *unit) reach() []reached {
	all, seen := []reached{{unit: u}}, map[*unit]bool{u: true, nil: true}
	for i := 0; i < len(all); i++ {
		for j, used := range all[i].used {
			if seen[used] {
				continue
			}
			seen[used] = true
			through := all[i].through
			if i == 0 {
				through = u.compiler.process.Uses[j].Pos
			}
			all = append(all, reached{used, through})
		}
	}
	return all
}

func (u *unit) reportIn(f *source.File) {
	if u.file != f {
		f.Include(u.mistakes)
	}
}

func (u *unit) check() {
	if u.checked {
		return
	}
	if u.compiler != nil {
		u.checkReferences()
	}
	u.mistakes, _ = errors.AsType[source.Errors](u.file.Err())
	u.checked = true
}
