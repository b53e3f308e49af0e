// Package runs reads saved histories and compares two of them, for segno history and for the monitor.
package runs

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/segno/segno/server/api"
)

// Read returns the entries of a saved history, which is the API's JSON with all of them on one page.
func Read(file []byte) ([]api.Entry, error) {
	var history api.History
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err == nil {
		err = json.Unmarshal(text, &history)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("it is not a saved history: its JSON is broken at byte %d", syntax.Offset)
	}
	switch {
	case err != nil || history.Entries == nil || slices.ContainsFunc(history.Entries, func(e api.Entry) bool { return e.Kind == "" }):
		return nil, errors.New("it is not a saved history, which is a JSON object with a list of entries")
	case history.Next != "":
		return nil, errors.New("it has only one page of a history; save it whole with 'segno history ID --save FILE'")
	}
	return history.Entries, nil
}

// The changes of a Row.
const (
	Same      = "same"
	Changed   = "changed"
	OnlyLeft  = "left"
	OnlyRight = "right"
)

// Row is a step that one of two runs took, or both.
type Row struct {
	Change string `json:"change"`
	// Left and Right are the lines of the runs that took it.
	Left  string `json:"left,omitempty"`
	Right string `json:"right,omitempty"`
	// Details has the first few differences of a step that is Changed, which the lines may be too short to show.
	Details []Detail `json:"details,omitempty"`
}

// Comparison is two runs side by side.
type Comparison struct {
	// Differences is how many Rows are not the Same.
	Differences int   `json:"differences"`
	Rows        []Row `json:"rows"`
}

// Compare pairs the entries in which the same thing happened to the same activity. Unless all is true, it leaves out minor ones.
// What differs between any two runs does not count: times, the ids of instances and tasks, and places in the file.
func Compare(left, right []api.Entry, all bool) Comparison {
	numbers := map[[2]string]int{}
	steps := func(entries []api.Entry) (kept []api.Entry, keys []int) {
		for _, e := range entries {
			if key := [2]string{e.Kind, e.Activity}; all || !e.Minor {
				if numbers[key] == 0 {
					numbers[key] = len(numbers) + 1
				}
				kept, keys = append(kept, e), append(keys, numbers[key])
			}
		}
		return kept, keys
	}
	left, a := steps(left)
	right, b := steps(right)
	c := Comparison{Rows: []Row{}}
	for _, change := range align(a, b) {
		row := Row{Change: change}
		if change == Same {
			if row.Details = details(left[0], right[0]); row.Details != nil {
				row.Change = Changed
			}
		}
		if change != OnlyRight {
			row.Left, left = left[0].Trace, left[1:]
		}
		if change != OnlyLeft {
			row.Right, right = right[0].Trace, right[1:]
		}
		if c.Rows = append(c.Rows, row); row.Change != Same {
			c.Differences++
		}
	}
	return c
}
