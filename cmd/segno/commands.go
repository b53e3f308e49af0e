package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/internal/client"
	"github.com/segno/segno/server/api"
	"github.com/segno/segno/trace"
)

// commands are those that an operator can give an instance.
var commands = []struct{ name, effect string }{
	{"suspend", "stop an instance where it is; its messages and timers keep"},
	{"resume", "let a suspended instance go on"},
	{"retry", "run the failed activity again"},
	{"skip", "go on as if the failed activity had completed"},
	{"fail", "let the failed activity's fault go on its way"},
	{"cancel", "stop an instance, and undo its work"},
	{"terminate", "end an instance at once, undoing nothing"},
}

// commandFlags are those of one of the commands.
type commandFlags struct {
	name string
	selectionFlags
	dryRun     bool
	sets, with []string
	limits     limits
}

func instanceCommands(c *console) (all []*cobra.Command) {
	for _, command := range commands {
		f := &commandFlags{name: command.name}
		cmd := &cobra.Command{
			Use:     command.name + " ID...",
			Short:   strings.ToUpper(command.effect[:1]) + command.effect[1:],
			Example: fmt.Sprintf("  segno %s 1842\n  segno %[1]s --process order --status suspended --dry-run", command.name),
			Args:    f.checkArguments,
		}
		f.offer(cmd)
		cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "only list the instances that the filter selects")
		switch command.name {
		case "retry":
			cmd.Flags().StringArrayVar(&f.sets, "set", nil, "first set a variable or a part of one, as `NAME=VALUE`, where VALUE is JSON or @FILE; repeatable")
			f.limits.offerMessageSize(cmd)
		case "skip":
			cmd.Flags().StringArrayVar(&f.with, "with", nil, "the `VALUE` that stands in for the activity's result")
			f.limits.offerMessageSize(cmd)
		}
		all = append(all, remoteCommand(c, cmd, f.run))
	}
	return all
}

func (f *commandFlags) checkArguments(cmd *cobra.Command, ids []string) error {
	filtered := false
	for _, name := range selectionFlagNames {
		flag := cmd.Flags().Lookup(name)
		// An empty variable in a script must not widen the filter.
		if filtered = filtered || flag.Changed; flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty, and would select every instance", name)
		}
	}
	switch {
	case len(ids) == 0 && !filtered:
		return usagef("%s needs the ids of instances, or a filter such as --process or --status; find them with 'segno list'", f.name)
	case len(ids) > 0 && (filtered || f.dryRun):
		return usagef("%s takes either ids, or a filter and perhaps --dry-run", f.name)
	case len(f.with) > 1:
		return usagef("--with can be given only once")
	}
	return nil
}

func (f *commandFlags) repair() (client.Repair, error) {
	repair, limit := client.Repair{Variables: map[string]segno.Value{}}, f.limits.engine.OrDefaults().MessageBytes
	for _, set := range f.sets {
		name, text, ok := cutTarget(set)
		if _, twice := repair.Variables[name]; !ok || name == "" || twice {
			return repair, usagef("--set needs NAME=VALUE, once for each NAME, but was given %.60q", set)
		}
		value, err := argument{flag: "--set " + name, text: text}.value(limit)
		if err != nil {
			return repair, err
		}
		if _, isXML := value.Raw().(*xmltree.Node); isXML {
			return repair, usagef("--set %s takes JSON; to change XML, set a part of it, as in --set 'xpath(%[1]s, \"price\")=12'", name)
		}
		repair.Variables[name] = value
	}
	if len(f.with) == 0 {
		return repair, nil
	}
	value, err := argument{flag: "--with", text: f.with[0]}.value(limit)
	repair.With = &value
	return repair, err
}

// cutTarget cuts at the first = that is outside brackets, as a target may be xpath(doc, "item[@id=1]").
func cutTarget(set string) (target, value string, found bool) {
	depth := 0
	for i, r := range set {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == '=' && depth == 0:
			return set[:i], set[i+1:], true
		}
	}
	return set, "", false
}

func (f *commandFlags) run(ctx context.Context, r *remote, ids []string) error {
	repair, err := f.repair()
	if err != nil {
		return err
	}
	if len(ids) > 0 {
		return r.each(ids, func(id string) error { return r.command(ctx, id, f.name, repair) })
	}
	report, err := r.CommandAll(ctx, f.selection(), f.name, repair, f.dryRun)
	if err != nil && len(report.Done)+len(report.Refused) == 0 {
		return err
	}
	f.printReport(r, report)
	if err == nil && len(report.Refused) > 0 {
		return errReported
	}
	return err
}

func (f *commandFlags) printReport(r *remote, report api.Report) {
	if r.asJSON {
		document, _ := json.Marshal(report) // It is all text.
		r.stdout.document(document)
	} else {
		for _, id := range report.Done {
			r.stdout.printf("%s\n", trace.Printable(id))
		}
	}
	for _, refusal := range report.Refused {
		r.notef("%s: %s: %s", refusal.Instance, refusal.Name, refusal.Message)
	}
	if f.dryRun {
		r.notef("%s would be given to %s; nothing was done", f.name, count(len(report.Done), "instance"))
	} else {
		r.notef("%s was taken by %s, and refused by %d", f.name, count(len(report.Done), "instance"), len(report.Refused))
	}
}

func (r *remote) command(ctx context.Context, id, name string, repair client.Repair) error {
	in, err := r.Command(ctx, id, name, repair)
	switch {
	case err != nil:
		return err
	case r.asJSON:
		r.stdout.document(in.JSON)
	default:
		r.stdout.table([][]string{{in.Value.ID, in.Value.Status, in.Value.Reason}})
	}
	return nil
}
