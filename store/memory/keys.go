package memory

import (
	"maps"
	"slices"

	"github.com/segno/segno/store"
)

func (t *tables) PutKey(process string, instance int64, key store.Key) error {
	t.setKey(process, instance, key, true)
	return nil
}

// setKey records an instance's key or, unless present, removes it.
func (t *tables) setKey(process string, instance int64, key store.Key, present bool) {
	held, existed := t.keys[instance][key.Key]
	t.changeKey(process, instance, key, present)
	t.undo = append(t.undo, func() { t.changeKey(process, instance, store.Key{Key: key.Key, Held: held}, existed) })
}

func (t *tables) changeKey(process string, instance int64, key store.Key, present bool) {
	held, existed := t.keys[instance][key.Key]
	if key.Held != held {
		index(t.holders, name{process, key.Key}, instance, key.Held)
	}
	if present != existed {
		index(t.keyed, key.Key, instance, present)
	}
	if t.keys[instance] == nil {
		t.keys[instance] = map[string]bool{}
	}
	if t.keys[instance][key.Key] = key.Held; !present {
		delete(t.keys[instance], key.Key)
	}
	if len(t.keys[instance]) == 0 {
		delete(t.keys, instance)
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
	for _, key := range slices.Sorted(maps.Keys(t.keys[instance])) {
		keys = append(keys, store.Key{Key: key, Held: t.keys[instance][key]})
	}
	return keys, nil
}
