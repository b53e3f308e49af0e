package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/segno/segno/internal/runs"
	"github.com/segno/segno/server/api"
	"github.com/segno/segno/trace"
)

func (r *remote) compareRuns(ctx context.Context, first, second string, all bool) error {
	left, err := r.entriesOf(ctx, first)
	if err != nil {
		return err
	}
	right, err := r.entriesOf(ctx, second)
	if err != nil {
		return err
	}
	switch comparison := runs.Compare(left, right, all); {
	case r.asJSON:
		text, err := json.Marshal(comparison)
		r.stdout.document(text)
		return err
	case comparison.Differences == 0:
		r.stdout.printf("no difference in %s\n", count(len(comparison.Rows), "step"))
	default:
		r.stdout.comparison(first, second, comparison)
	}
	return nil
}

// entriesOf takes digits alone for an id, and anything else for a file.
func (r *remote) entriesOf(ctx context.Context, run string) ([]api.Entry, error) {
	if strings.Trim(run, "0123456789") == "" {
		history, err := r.History(ctx, run)
		return history.Items, err
	}
	file, err := os.ReadFile(run)
	if err != nil {
		return nil, err
	}
	entries, err := runs.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", run, err)
	}
	return entries, nil
}

// diffContext is how many steps that are the same are printed around a difference.
const diffContext = 3

func (s *stream) comparison(first, second string, c runs.Comparison) {
	line := func(with style, sign, text string) { s.printf("%s\n", s.paint(with, sign+" "+trace.Printable(text))) }
	line(red, "---", first)
	line(green, "+++", second)
	folded := false
	for i, row := range c.Rows {
		around := c.Rows[max(i-diffContext, 0):min(i+diffContext+1, len(c.Rows))]
		near := slices.ContainsFunc(around, func(r runs.Row) bool { return r.Change != runs.Same })
		switch {
		case !near && !folded:
			line(faint, " ", "…")
		case near && row.Change == runs.Same:
			line(faint, " ", row.Left)
		}
		if folded = !near; row.Change == runs.OnlyLeft || row.Change == runs.Changed {
			line(red, "-", row.Left)
		}
		if row.Change == runs.OnlyRight || row.Change == runs.Changed {
			line(green, "+", row.Right)
		}
		for _, d := range row.Details {
			line(bold, "   ", d.Path+": "+cmp.Or(d.Left, "nothing")+" → "+cmp.Or(d.Right, "nothing"))
		}
	}
	s.printf("%s\n", count(c.Differences, "difference"))
}
