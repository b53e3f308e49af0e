package survey

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// Called returns the other processes that a process reaches, directly or not: those that it uses, and those
// behind {process: NAME}, which it loads from the files beside it.
func Called(first *segno.Process, bindings segno.Bindings, limits source.Limits) ([]*segno.Process, error) {
	all := []*segno.Process{first}
	has := func(name string) bool {
		return slices.ContainsFunc(all, func(p *segno.Process) bool { return p.Name == name })
	}
	for i := 0; i < len(all); i++ {
		caller := all[i]
		for _, use := range caller.Uses {
			if use.Process != nil && !has(use.Process.Name) {
				all = append(all, use.Process)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(caller.Partners)) {
			binding := cmp.Or(bindings[caller.Name+"/"+name], bindings[name], caller.Partners[name].Binding)
			if binding == nil || len(caller.Partners[name].Operations) == 0 {
				continue
			}
			to, ok := binding.Settings.(*dsl.ProcessBinding)
			if !ok || has(to.Process) {
				continue
			}
			called, err := processIn(filepath.Dir(caller.File), to.Process, binding.Pos, segno.Loader{Limits: limits})
			if err != nil {
				return nil, err
			}
			all = append(all, called)
		}
	}
	return all[1:], nil
}

// processIn loads the one process of a name in a folder. What is wrong with the other files does not matter.
func processIn(folder, name string, wanted source.Pos, loader segno.Loader) (*segno.Process, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, entry := range entries {
		file := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || !isYAML(file) || entry.Name()[0] == '.' {
			continue
		}
		if data, err := loader.ReadFile(file); err == nil && processName(source.Read(file, data, loader.Limits)) == name {
			found = append(found, file)
		}
	}
	switch len(found) {
	case 0:
		return nil, source.Errors{{
			Pos: wanted, Message: fmt.Sprintf("there is no process %q in the folder %s", name, folder),
			Suggestion: "put its file there, bind the partner to a mock, or run both with segno serve",
		}}
	case 1:
		return loader.Load(found[0])
	}
	return nil, source.Errors{{Pos: wanted, Message: fmt.Sprintf("%s and %s are both the process %s", found[0], found[1], name), Suggestion: "rename one"}}
}

func processName(f *source.File) string {
	if f.Root == nil || f.Root.Get("process") == nil || KindOf(f) == Tests {
		return ""
	}
	return f.Root.Get("process").Text
}
