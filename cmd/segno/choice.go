package main

import (
	"fmt"
	"regexp"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/internal/survey"
)

// choice is the tests that a command's paths and its --run pick.
type choice struct {
	files  []string
	wanted *regexp.Regexp
}

// chooseTests searches the current folder if there are no paths.
func chooseTests(paths []string, pattern string, limits source.Limits) (c choice, err error) {
	if c.wanted, err = regexp.Compile(pattern); err != nil {
		return c, usagef("--run: %w", err)
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	c.files, err = survey.TestFiles(paths, limits)
	return c, err
}

func (c choice) noneMatches() error {
	return fmt.Errorf("no test has a name that matches --run %s", c.wanted)
}
