package runs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/server/api"
)

// Detail is one difference in the data of a step. Left and Right are JSON, cut short, or empty where a run has nothing.
type Detail struct {
	Path  string `json:"path"`
	Left  string `json:"left"`
	Right string `json:"right"`
}

// The most Details of a step, and the most characters of a value in one.
const mostDetails, detailWidth = 5, 80

type absent struct{}

func details(left, right api.Entry) (found []Detail) {
	var walk func(path string, a, b any)
	walk = func(path string, a, b any) {
		mapA, isMapA := a.(map[string]any)
		mapB, isMapB := b.(map[string]any)
		listA, isListA := a.([]any)
		listB, isListB := b.([]any)
		switch {
		case len(found) == mostDetails:
		case isMapA && isMapB:
			both := maps.Clone(mapA)
			maps.Copy(both, mapB)
			for _, key := range slices.Sorted(maps.Keys(both)) {
				walk(strings.TrimPrefix(path+"."+key, "."), field(mapA, key), field(mapB, key))
			}
		case isListA && isListB:
			for i := range max(len(listA), len(listB)) {
				walk(fmt.Sprintf("%s[%d]", path, i), item(listA, i), item(listB, i))
			}
		case a != b: // at most one is a map or a list, so this cannot panic
			textA, textB := excerpts(written(a), written(b))
			found = append(found, Detail{path, textA, textB})
		}
	}
	walk("", substance(left), substance(right))
	return found
}

// substance is what of an entry would be the same if the run were repeated.
func substance(e api.Entry) map[string]any {
	switch e.Kind {
	case "waiting", "retrying":
		e.Value = nil // a time
	case "spawned", "returned", "recalling", "task":
		e.Text = "" // an id
	case "suspended":
		e.Text = "" // it has a line number, and repeats the entry before
	}
	fields := map[string]any{}
	for name, text := range map[string]string{"text": e.Text, "at": e.At, "fault": e.Fault, "faultMessage": e.FaultMessage} {
		if text != "" {
			fields[name] = text
		}
	}
	for name, raw := range map[string]json.RawMessage{"value": e.Value, "faultData": e.FaultData} {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(raw))
		if decoder.UseNumber(); decoder.Decode(&value) == nil {
			fields[name] = value
		}
	}
	if e.Dropped > 0 {
		fields["dropped"] = e.Dropped
	}
	return fields
}

func field(fields map[string]any, key string) any {
	if value, ok := fields[key]; ok {
		return value
	}
	return absent{}
}

func item(items []any, i int) any {
	if i < len(items) {
		return items[i]
	}
	return absent{}
}

func written(value any) []rune {
	if value == (absent{}) {
		return nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return []rune(strings.TrimSpace(text.String()))
}

// excerpts cuts two texts so that both show the first place where they differ.
func excerpts(a, b []rune) (string, string) {
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	cut := func(text []rune) string {
		if from := common - detailWidth/2; from > 0 && max(len(a), len(b)) > detailWidth {
			text = append([]rune("…"), text[from:]...)
		}
		if len(text) > detailWidth {
			return string(text[:detailWidth]) + "…"
		}
		return string(text)
	}
	return cut(a), cut(b)
}
