package source

import "strings"

// Nearest returns the choice that word is most likely a misspelling of, if one is near enough. Of equally
// near choices it takes the first in the alphabet, so their order does not matter.
func Nearest(word string, choices []string) (string, bool) {
	const longestName = 100
	if word == "" || len(word) > longestName {
		return "", false
	}
	w := []rune(strings.ToLower(word))
	best, least := "", min(max(len(w), 3)/3, 3)
	for _, choice := range choices {
		if choice == word || len(choice) > longestName {
			continue
		}
		c := []rune(strings.ToLower(choice))
		if len(c) > len(w)+least || len(w) > len(c)+least {
			continue
		}
		// A word with no letter left of it was not misspelt.
		if d := edits(w, c); d < max(len(w), len(c)) && (d < least || d == least && (best == "" || choice < best)) {
			best, least = choice, d
		}
	}
	return best, best != ""
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func edits(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
