package main

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/client"
	"github.com/segno/segno/server/api"
	"github.com/segno/segno/trace"
)

// searchFlags are those of milestones and its subcommands.
type searchFlags struct {
	client.Search
	data  []string
	asCSV bool
}

// command completes a command with the flags of a search.
func (f *searchFlags) command(c *console, cmd *cobra.Command, run func(ctx context.Context, r *remote, args []string) error) *cobra.Command {
	flags := cmd.Flags()
	flags.StringVar(&f.Process, "process", "", "only those of the process with this `NAME`")
	flags.StringVar(&f.Instance, "instance", "", "only those of the instance with this `ID`")
	flags.StringArrayVar(&f.data, "data", nil, "only those with this value in their data, as `PATH=TEXT`; repeatable")
	flags.StringVar(&f.Since, "since", "", "only those from this `TIME` on, such as 2030-01-31 (in UTC)")
	flags.StringVar(&f.Until, "until", "", "only those before this `TIME`")
	flags.BoolVar(&f.asCSV, "csv", false, "print CSV, in which no text is taken for a formula")
	return remoteCommand(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		if f.asCSV && r.asJSON {
			return usagef("--csv and --json cannot both be given")
		}
		for _, bound := range [][2]string{{"--since", f.Since}, {"--until", f.Until}} {
			if _, err := expr.AsTime(bound[1], time.UTC); err != nil && bound[1] != "" {
				return usagef("%s needs a time such as 2030-01-31 or 2030-01-31T09:00:00Z, but was given %.60q", bound[0], bound[1])
			}
		}
		f.Data = map[string]string{}
		for _, term := range f.data {
			path, text, ok := strings.Cut(term, "=")
			if _, twice := f.Data[path]; !ok || twice {
				return usagef("--data needs PATH=TEXT, once for each PATH, but was given %.60q", term)
			}
			f.Data[path] = text
		}
		return run(ctx, r, args)
	})
}

func (f *searchFlags) offerName(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Name, "name", "", "only those with this `NAME`")
}

func milestonesCommand(c *console) *cobra.Command {
	var f searchFlags
	var page pageFlags
	cmd := &cobra.Command{
		Use:     "milestones",
		Short:   "Search milestones, count them, or measure the time between two",
		Long:    "Milestones lists those that match, oldest first. With --csv it lists all, unless\nthere is a --limit, and has a column for each path in their data.",
		Example: "  segno milestones --name paid --data customer.tier=gold --csv\n  segno milestones counts\n  segno milestones durations placed shipped",
		Args:    needs(0, 0, "no argument, or counts or durations; a milestone's name goes after --name"),
	}
	f.offerName(cmd)
	page.offer(cmd)
	cmd.AddCommand(countsCommand(c), durationsCommand(c))
	return f.command(c, cmd, func(ctx context.Context, r *remote, _ []string) error {
		if f.asCSV {
			if !cmd.Flags().Changed("limit") {
				page.limit = 0
			}
			return r.printCSV(r.MilestonesCSV(ctx, f.Search, page.span()))
		}
		list, err := r.Milestones(ctx, f.Search, page.span())
		if err != nil {
			return err
		}
		printList(r, list, "milestones", []string{"ID", "TIME", "PROCESS", "MILESTONE", "INSTANCE", "DATA"}, func(m api.Milestone) []string {
			return []string{m.ID, localTime(m.Time), m.Process, m.Name, m.Instance, glimpse(m.Data, fieldWidth)}
		})
		return nil
	})
}

func countsCommand(c *console) *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{Use: "counts", Short: "Count milestones by process and name", Args: noArguments}
	f.offerName(cmd)
	return f.command(c, cmd, func(ctx context.Context, r *remote, _ []string) error {
		if f.asCSV {
			return r.printCSV(r.MilestonesCSV(ctx, f.Search, client.Span{}, "counts"))
		}
		counts, err := r.Counts(ctx, f.Search)
		switch {
		case err != nil:
			return err
		case r.asJSON:
			r.stdout.document(counts.JSON)
		case len(counts.Value.Counts) == 0:
			r.notef("no milestones found")
		default:
			r.stdout.table(tabulate(counts.Value.Counts, []string{"PROCESS", "MILESTONE", "COUNT"}, func(c api.MilestoneCount) []string {
				return []string{c.Process, c.Name, strconv.Itoa(c.Count)}
			}))
		}
		return nil
	})
}

func durationsCommand(c *console) *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{
		Use:   "durations FROM TO",
		Short: "Measure the time that instances took from one milestone to another",
		Long:  "Durations measures the time from when an instance reaches the milestone FROM until it\nnext reaches TO. The flags select among the former. PENDING have reached only that.",
		Args:  needs(2, 2, "the names of two milestones"),
	}
	return f.command(c, cmd, func(ctx context.Context, r *remote, args []string) error {
		if f.From, f.To = args[0], args[1]; f.From == "" || f.To == "" {
			return usagef("durations needs the names of two milestones")
		}
		if f.asCSV {
			return r.printCSV(r.MilestonesCSV(ctx, f.Search, client.Span{}, "durations"))
		}
		measured, err := r.Durations(ctx, f.Search)
		switch {
		case err != nil:
			return err
		case r.asJSON:
			r.stdout.document(measured.JSON)
		default:
			r.stdout.table([][]string{{"FROM", "TO", "COUNT", "PENDING", "MIN", "MEDIAN", "MEAN", "P95", "MAX"}, durationsRow(measured.Value)})
		}
		return nil
	})
}

func durationsRow(d api.Durations) []string {
	row := []string{d.From, d.To, strconv.Itoa(d.Count), strconv.Itoa(d.Pending)}
	if s := d.Seconds; s != nil {
		for _, seconds := range []float64{s.Min, s.Median, s.Mean, s.P95, s.Max} {
			row = append(row, time.Duration(seconds*float64(time.Second)).Round(time.Millisecond).String())
		}
	}
	return row
}

// printCSV prints it as it is, except on a terminal, which must not obey what is in it.
func (r *remote) printCSV(text []byte, err error) error {
	if err != nil {
		return err
	}
	if !r.stdout.terminal {
		r.stdout.printf("%s", text)
		return nil
	}
	for line := range strings.Lines(string(text)) {
		r.stdout.printf("%s\n", trace.Printable(strings.TrimSuffix(line, "\n")))
	}
	return nil
}
