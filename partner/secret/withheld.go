package secret

import (
	"runtime"
	"slices"
	"strings"
	"sync"
)

// named has each variable that some binding or source reads. There is one for the whole program, as there is
// one environment, and it forgets none: a secret stays one after a reload has dropped its binding.
var named sync.Map

// ordinary are the variables that no program does well without, and that are nobody's secret.
var ordinary = []string{"PATH", "HOME", "USER", "TMPDIR", "LANG", "TZ"}

// Withhold notes that a binding or a source reads these variables.
func Withhold(names ...string) {
	for _, name := range names {
		named.Store(canonical(name), nil)
	}
}

// Withholds says whether a variable is another binding's or a source's. A program that this binding runs
// must not inherit it, since nothing would redact it.
func (e *Env) Withholds(name string) bool {
	name = canonical(name)
	if _, ok := named.Load(name); !ok || slices.Contains(ordinary, name) {
		return false
	}
	return e == nil || !slices.ContainsFunc(e.Names(), func(own string) bool { return canonical(own) == name })
}

func canonical(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}
