package explore

import (
	"fmt"
	"slices"
)

const (
	// longestRound is the most lines that a round of a loop may have and still be folded.
	longestRound = 8
	// roundsTold is how often lines may come in a row before the story only counts them.
	roundsTold = 3
)

// foldRepeats tells the rounds of a loop once, and says how many more were like it.
func foldRepeats(story []line) (folded []line) {
	for len(story) > 0 {
		length, rounds := leadingRounds(story)
		folded = append(folded, story[:length]...)
		if rounds > 1 {
			what := "that"
			if length > 1 {
				what = fmt.Sprintf("the last %d lines", length)
			}
			folded = append(folded, line{story[length*rounds-1].after, fmt.Sprintf("%s had happened %d times", what, rounds)})
		}
		story = story[length*rounds:]
	}
	return folded
}

// leadingRounds returns the length and the number of the rounds with which a story begins: one of one line, if it has none to fold.
func leadingRounds(story []line) (length, rounds int) {
	for length := 1; length <= min(longestRound, len(story)); length++ {
		rounds := 0
		for round := range slices.Chunk(story, length) {
			if !slices.EqualFunc(round, story[:length], func(a, b line) bool { return a.text == b.text }) {
				break
			}
			rounds++
		}
		if rounds > roundsTold {
			return length, rounds
		}
	}
	return 1, 1
}
