package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/segno/segno/expr"
)

// oneOf is a flag whose value is one of some words.
type oneOf struct {
	word, kind string
	words      []string
}

func (o *oneOf) offer(cmd *cobra.Command, flag, usage string) {
	cmd.Flags().Var(o, flag, usage+": "+either(o.words))
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(o.words, cobra.ShellCompDirectiveNoFileComp))
}

func (o *oneOf) String() string { return o.word }
func (o *oneOf) Type() string   { return strings.ToUpper(o.kind) }

func (o *oneOf) Set(word string) error {
	if o.word = strings.ToLower(word); !slices.Contains(o.words, o.word) {
		return fmt.Errorf("there is no such %s%s", o.kind, choices(o.word, o.words))
	}
	return nil
}

// duration is a flag's length of time, written as in a process: 90s, 30d or P1Y.
type duration struct {
	length  time.Duration
	written string
}

func (d *duration) String() string { return d.written }
func (d *duration) Type() string   { return "DURATION" }

func (d *duration) Set(text string) error {
	parsed, err := expr.ParseDuration(text)
	if err != nil {
		return err
	}
	now := time.Now().UTC()
	if d.length, d.written = parsed.After(now, time.UTC).Sub(now), text; d.length < 0 {
		return errors.New("it cannot be negative")
	}
	return nil
}
