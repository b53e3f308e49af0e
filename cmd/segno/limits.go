package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
)

// limits is the value of --limit. A field that is zero has its default.
type limits struct {
	files      source.Limits
	engine     segno.Limits
	idleAlarms int

	offered []limit
}

type limit struct {
	name   string
	value  *int
	isSize bool
}

func (l *limits) ofFiles() []limit {
	return []limit{
		{"file-size", &l.files.FileBytes, true},
		{"yaml-nodes", &l.files.Nodes, false},
		{"yaml-depth", &l.files.Depth, false},
	}
}

func (l *limits) ofEngine() []limit {
	return []limit{
		{"message-size", &l.engine.MessageBytes, true},
		{"state-size", &l.engine.StateBytes, true},
		{"held-messages", &l.engine.HeldMessages, false},
		{"concurrency", &l.engine.Concurrency, false},
		{"history-head", &l.engine.HistoryHead, false},
		{"history-tail", &l.engine.HistoryTail, false},
	}
}

var fileLimitSettings = map[string]string{"FileBytes": "file-size=SIZE", "Nodes": "yaml-nodes=N", "Depth": "yaml-depth=N"}

// suggestLimits tells the mistakes that are a limit's how to raise it.
func suggestLimits(mistakes source.Errors) source.Errors {
	for _, e := range mistakes {
		if setting, ok := fileLimitSettings[e.Limit]; ok {
			e.Suggestion = "if the file is as it should be, raise the limit with --limit " + setting
		}
	}
	return mistakes
}

// offer gives a command the flag, with the limits that bear on it.
func (l *limits) offer(cmd *cobra.Command, groups ...[]limit) {
	l.offered = slices.Concat(groups...)
	var lines []string
	for names := range slices.Chunk(l.names(), 4) {
		lines = append(lines, strings.Join(names, ", "))
	}
	cmd.Flags().Var(l, "limit", "change a limit, as in file-size=64MiB; repeatable. The limits:\n"+strings.Join(lines, ",\n"))
	_ = cmd.RegisterFlagCompletionFunc("limit", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return assignments(l.names())
	})
}

// assignments completes the NAME= of a flag's NAME=VALUE.
func assignments(names []string) ([]string, cobra.ShellCompDirective) {
	for i := range names {
		names[i] += "="
	}
	return names, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

func (l *limits) names() (names []string) {
	for _, limit := range l.offered {
		names = append(names, limit.name)
	}
	return names
}

func (l *limits) String() string { return "" }
func (l *limits) Type() string   { return "NAME=VALUE" }

func (l *limits) Set(setting string) (err error) {
	name, text, _ := strings.Cut(setting, "=")
	at := slices.Index(l.names(), name)
	if at < 0 {
		return fmt.Errorf("there is no such limit%s", choices(name, l.names()))
	}
	*l.offered[at].value, err = parseAmount(text, l.offered[at].isSize)
	return err
}

// choices ends a message about an unknown name with the one that was meant, or else with all of them.
func choices(name string, names []string) string {
	if near, ok := source.Nearest(name, names); ok {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return "; the choices are " + strings.Join(names, ", ")
}

// maxAmount leaves room for the sums and multiples that are made of limits.
const maxAmount = math.MaxInt / 16

var sizeUnits = map[string]int{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}

func parseAmount(text string, isSize bool) (int, error) {
	suffix := strings.TrimLeft(text, "0123456789")
	n, _ := strconv.Atoi(strings.TrimSuffix(text, suffix)) // 0 without digits, and the largest int with too many
	unit := sizeUnits[strings.ToLower(strings.TrimSpace(suffix))]
	switch {
	case isSize && (n < 1 || unit == 0):
		return 0, errors.New("it needs a size above zero: a whole number of bytes, KiB, MiB or GiB, as in 64MiB")
	case !isSize && (n < 1 || suffix != ""):
		return 0, errors.New("it needs a whole number above zero")
	case n > maxAmount/unit:
		return 0, fmt.Errorf("it cannot be more than %d", maxAmount)
	}
	return n * unit, nil
}

// offerMessageSize offers the one limit of a command that reads a VALUE for a server.
func (l *limits) offerMessageSize(cmd *cobra.Command) {
	l.offer(cmd, []limit{{"message-size", &l.engine.MessageBytes, true}})
}
