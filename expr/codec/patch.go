package codec

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/expr"
)

// A patch is a value that says how to make one value of another, so that a small change to a large
// variable is small to store. It is a list: one of these kinds, then the parts that the kind names.
const (
	// replacePatch: the new value.
	replacePatch = iota
	// mapPatch: a map of patches, and a list of the keys to remove.
	mapPatch
	// listPatch: the new length, then an index and a patch for each item that differs.
	listPatch
	// textPatch: the text to append.
	textPatch
)

// A change that goes deeper or touches more than this is stored whole. Lists that share parts could otherwise take for ever.
const (
	maxPatchDepth   = 16
	maxPatchChanges = 1024
)

// Diff returns a patch from one value to the next, or false if the next is better stored whole. Values
// never change, so a part that an assignment left alone is the very same in memory, and is not looked into.
func Diff(before, after expr.Value) (expr.Value, bool) {
	d := differ{left: maxPatchChanges}
	patch := d.diff(before, after, 0)
	return patch, d.left >= 0 && patch[0] != replacePatch
}

type differ struct{ left int }

func (d *differ) diff(before, after expr.Value, depth int) []any {
	if d.left--; d.left >= 0 && depth < maxPatchDepth {
		switch after := after.(type) {
		case map[string]any:
			if before, ok := before.(map[string]any); ok {
				return d.diffMaps(before, after, depth+1)
			}
		case []any:
			if before, ok := before.([]any); ok {
				return d.diffLists(before, after, depth+1)
			}
		case string:
			if before, ok := before.(string); ok && len(before) > 16 && strings.HasPrefix(after, before) {
				return []any{textPatch, after[len(before):]}
			}
		}
	}
	return []any{replacePatch, after}
}

func (d *differ) diffMaps(before, after map[string]any, depth int) []any {
	changed, kept := map[string]any{}, 0
	for key, item := range after {
		old, existed := before[key]
		if existed {
			kept++
		}
		if (!existed || !identical(old, item)) && d.left >= 0 {
			changed[key] = d.diff(old, item, depth)
		}
	}
	var removed []any
	if kept < len(before) {
		for key := range before {
			if _, ok := after[key]; !ok {
				removed = append(removed, key)
			}
		}
		slices.SortFunc(removed, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	}
	return []any{mapPatch, changed, removed}
}

func (d *differ) diffLists(before, after []any, depth int) []any {
	patch := []any{listPatch, len(after)}
	for i := 0; i < len(after) && d.left >= 0; i++ {
		if i >= len(before) {
			patch = append(patch, i, d.diff(nil, after[i], depth))
		} else if !identical(before[i], after[i]) {
			patch = append(patch, i, d.diff(before[i], after[i], depth))
		}
	}
	return patch
}

// identical may be false of equal values, and is never true of different ones.
func identical(a, b expr.Value) bool {
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer()
	case time.Time:
		b, ok := b.(time.Time)
		return ok && a.Equal(b) && a.Location() == b.Location()
	}
	return a == b
}

// Apply returns a value with a patch applied, or false if the patch does not fit. It reuses the value's
// memory, so that must have just been decoded.
func Apply(value, patch expr.Value) (expr.Value, bool) {
	parts, _ := patch.([]any)
	if len(parts) < 2 {
		return nil, false
	}
	switch kind, _ := parts[0].(int); kind {
	case replacePatch:
		return parts[1], true
	case mapPatch:
		return applyToMap(value, parts[1:])
	case listPatch:
		return applyToList(value, parts[1:])
	case textPatch:
		text, isText := value.(string)
		more, ok := parts[1].(string)
		return text + more, isText && ok
	}
	return nil, false
}

func applyToMap(value expr.Value, parts []any) (expr.Value, bool) {
	m, isMap := value.(map[string]any)
	changed, ok := parts[0].(map[string]any)
	if !isMap || !ok || len(parts) != 2 {
		return nil, false
	}
	for key, patch := range changed {
		if m[key], ok = Apply(m[key], patch); !ok {
			return nil, false
		}
	}
	removed, ok := parts[1].([]any)
	for _, key := range removed {
		name, _ := key.(string)
		delete(m, name)
	}
	return m, ok
}

func applyToList(value expr.Value, parts []any) (expr.Value, bool) {
	list, isList := value.([]any)
	length, ok := parts[0].(int)
	if !isList || !ok || length < 0 || len(parts)%2 != 1 {
		return nil, false
	}
	list = list[:min(length, len(list))]
	for change := range slices.Chunk(parts[1:], 2) {
		i, ok := change[0].(int)
		if !ok || i < 0 || i > len(list) {
			return nil, false
		}
		if i == len(list) {
			list = append(list, nil)
		}
		if list[i], ok = Apply(list[i], change[1]); !ok {
			return nil, false
		}
	}
	return list, len(list) == length
}
