package memory

import (
	"cmp"
	"slices"

	"github.com/segno/segno/store"
)

func (t *tables) PutKey(process string, instance int64, key store.Key) error {
	k := name{process, key.Key}
	if !t.keyed[key.Key].has(instance) {
		t.addKey(instance, k)
		t.undo = append(t.undo, func() { t.removeLastKey(instance) })
	}
	t.hold(instance, k, key.Held)
	return nil
}

func (t *tables) deleteKeys(instance int64) {
	for _, k := range slices.Backward(t.keys[instance]) {
		t.hold(instance, k, false)
		t.removeLastKey(instance)
		t.undo = append(t.undo, func() { t.addKey(instance, k) })
	}
}

func (t *tables) addKey(instance int64, k name) {
	t.keys[instance] = append(t.keys[instance], k)
	index(t.keyed, k.name, instance, true)
}

func (t *tables) removeLastKey(instance int64) {
	keys := t.keys[instance]
	index(t.keyed, keys[len(keys)-1].name, instance, false)
	if t.keys[instance] = keys[:len(keys)-1]; len(keys) == 1 {
		delete(t.keys, instance)
	}
}

func (t *tables) hold(instance int64, k name, held bool) {
	if t.holders[k].has(instance) != held {
		index(t.holders, k, instance, held)
		t.undo = append(t.undo, func() { index(t.holders, k, instance, !held) })
	}
}

func (t *tables) Holder(process, key string, after int64) (int64, error) {
	if holders := t.holders[name{process, key}].after(after); len(holders) > 0 {
		return holders[0], nil
	}
	return 0, nil
}

func (t *tables) Keys(instance int64) ([]store.Key, error) {
	var keys []store.Key
	for _, k := range t.keys[instance] {
		keys = append(keys, store.Key{Key: k.name, Held: t.holders[k].has(instance)})
	}
	slices.SortFunc(keys, func(a, b store.Key) int { return cmp.Compare(a.Key, b.Key) })
	return keys, nil
}
