package expr

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/segno/segno/expr/xmltree"
)

var listBuiltins = map[string]builtin{
	"len":     {"a", lengthOf},
	"first":   {"a", itemAt("first", 0)},
	"last":    {"a", itemAt("last", -1)},
	"get":     {"aa", getOrNull},
	"take":    {"li", takeItems},
	"concat":  {"l*", concatLists},
	"reverse": {"l", reverseList},
	"uniq":    {"l", uniqueItems},
	"flatten": {"l", func(e *evaluation, args []Value) (Value, error) { return e.flattened(args[0].([]any)) }},
	"sort": {"l?s", func(e *evaluation, args []Value) (Value, error) {
		return e.sorted("sort", args[0].([]any), args[0].([]any), optional(args, 1, "asc"))
	}},
}

var mapBuiltins = map[string]builtin{
	"keys":      overEntries(func(key string, _ Value) Value { return key }),
	"values":    overEntries(func(_ string, v Value) Value { return v }),
	"toPairs":   overEntries(func(key string, v Value) Value { return []any{key, v} }),
	"fromPairs": {"l", fromPairs},
	"merge":     {"mm*", mergeMaps},
}

func lengthOf(_ *evaluation, args []Value) (Value, error) {
	switch v := args[0].(type) {
	case []any:
		return len(v), nil
	case map[string]any:
		return len(v), nil
	case string:
		return utf8.RuneCountInString(v), nil
	}
	return nil, needs("len", "a list, a map or text", args[0])
}

func itemAt(function string, index int) func(*evaluation, []Value) (Value, error) {
	return func(e *evaluation, args []Value) (Value, error) {
		switch args[0].(type) {
		case nil, []any, string:
			v, _, err := e.lookUp(args[0], index)
			return v, err
		}
		return nil, needs(function, "a list", args[0])
	}
}

func getOrNull(e *evaluation, args []Value) (Value, error) {
	v, _, err := e.lookUp(args[0], args[1])
	return v, err
}

func takeItems(_ *evaluation, args []Value) (Value, error) {
	list, n := args[0].([]any), args[1].(int)
	if n < 0 {
		return nil, needs("take", "a count that is not negative", n)
	}
	return slices.Clip(list[:min(n, len(list))]), nil
}

func concatLists(e *evaluation, args []Value) (Value, error) {
	length := 0
	for _, list := range args {
		length += len(list.([]any))
	}
	if err := e.reserveList(length); err != nil {
		return nil, err
	}
	all := make([]any, 0, length)
	for _, list := range args {
		all = append(all, list.([]any)...)
	}
	return all, nil
}

func reverseList(e *evaluation, args []Value) (Value, error) {
	list, err := concatLists(e, args)
	if err == nil {
		slices.Reverse(list.([]any))
	}
	return list, err
}

// flattened returns the items of list and of the lists in it, however deep.
func (e *evaluation) flattened(list []any) ([]any, error) {
	// Counting first refuses an exponential list before any memory is spent on it.
	leaves, lists := 0, 0
	var walk func(list []any, depth int, visit func(Value)) error
	walk = func(list []any, depth int, visit func(Value)) error {
		switch lists++; {
		case depth > MaxDepth:
			return errDeepValue
		case leaves > maxListItems || lists > maxListItems:
			return errLongList
		}
		for _, item := range list {
			if inner, ok := item.([]any); !ok {
				visit(item)
			} else if err := walk(inner, depth+1, visit); err != nil {
				return err
			}
		}
		return nil
	}
	if err := walk(list, 0, func(Value) { leaves++ }); err != nil {
		return nil, err
	}
	if err := e.reserveList(max(leaves, lists)); err != nil {
		return nil, err
	}
	flat := make([]any, 0, leaves)
	lists = 0
	err := walk(list, 0, func(item Value) { flat = append(flat, item) })
	return flat, err
}

func uniqueItems(e *evaluation, args []Value) (Value, error) {
	list := args[0].([]any)
	if err := e.reservePrint(list); err != nil {
		return nil, err
	}
	if err := e.spend(len(list), entryCost); err != nil {
		return nil, err
	}
	unique, seen := []any{}, map[uint64][]any{}
next:
	for _, item := range list {
		hash := hashOf(item)
		for _, other := range seen[hash] {
			if same, err := e.equal(item, other); err != nil {
				return nil, err
			} else if same {
				continue next
			}
		}
		unique, seen[hash] = append(unique, item), append(seen[hash], item)
	}
	return unique, nil
}

var hashSeed = maphash.MakeSeed()

// hashOf is the same for values that are Equal.
func hashOf(v Value) (hash uint64) {
	mix := func(a, b uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{a, b}) }
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			hash = mix(hash, hashOf(item))
		}
		return hash
	case map[string]any:
		for key, item := range v {
			hash += mix(maphash.String(hashSeed, key), hashOf(item))
		}
		return hash
	case Duration:
		seconds, nanoseconds := v.nominal()
		return mix(uint64(seconds), uint64(nanoseconds))
	case *xmltree.Node:
		for at := range v.Len() {
			if v.Kind(at) == xmltree.Attribute {
				hash += maphash.String(hashSeed, v.TextAt(at))
			}
		}
		return hash + maphash.String(hashSeed, strings.Join(strings.Fields(v.Text()), ""))
	}
	key, _ := KeyText(v)
	return maphash.String(hashSeed, key)
}

// overEntries lists a map in the order of its keys.
func overEntries(item func(key string, v Value) Value) builtin {
	return builtin{"m", func(e *evaluation, args []Value) (Value, error) {
		m := args[0].(map[string]any)
		if err := e.spend(len(m), entryCost); err != nil {
			return nil, err
		}
		list := make([]any, len(m))
		for i, key := range orderedKeys(m) {
			list[i] = item(key, m[key])
		}
		return list, nil
	}}
}

func fromPairs(e *evaluation, args []Value) (Value, error) {
	pairs := args[0].([]any)
	if err := e.spend(len(pairs), entryCost); err != nil {
		return nil, err
	}
	m := make(map[string]any, len(pairs))
	for _, item := range pairs {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return nil, needs("fromPairs", "items that are [key, value]", item)
		}
		key, err := mapKey(pair[0])
		if err != nil {
			return nil, err
		}
		m[key] = pair[1]
	}
	return m, nil
}

func mergeMaps(e *evaluation, args []Value) (Value, error) {
	merged := map[string]any{}
	for _, m := range args {
		if err := e.spend(len(m.(map[string]any)), entryCost); err != nil {
			return nil, err
		}
		maps.Copy(merged, m.(map[string]any))
	}
	return merged, nil
}
