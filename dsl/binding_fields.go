package dsl

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

const fieldStepPattern = `\??\.([\pL_][\pL\pN_]*)(\s*\()?|(?:\?\.)?\[\s*(?:"([^"\\]*)"|'([^'\\]*)')\s*\]`

var (
	// fieldStep is .name, ?.name or ["name"], or the start of a method's call.
	fieldStep = regexp.MustCompile(fieldStepPattern)
	// textOrChain matches quoted text too, so that no chain is found inside it.
	textOrChain = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|[.#$]?[\pL_][\pL\pN_]*(?:` + fieldStepPattern + `)*`)
)

// compileForXML compiles a hole so that message.a.b follows attributes and child elements, which in a process
// only xpath() does. It returns nil if the hole has no such chain, or has a mistake.
func compileForXML(hole string, c expr.Context) *expr.Program {
	if c.Language != expr.LanguageExpr {
		return nil
	}
	rewritten := textOrChain.ReplaceAllStringFunc(hole, func(chain string) string {
		steps, ok := strings.CutPrefix(chain, "message")
		if !ok || strings.IndexAny(steps, ".?[") != 0 {
			return chain
		}
		call := "field(message"
		for _, step := range fieldStep.FindAllStringSubmatch(steps, -1) {
			if step[2] != "" {
				break
			}
			call, steps = call+", "+strconv.Quote(step[1]+step[3]+step[4]), steps[len(step[0]):]
		}
		return call + ")" + steps
	})
	if rewritten == hole {
		return nil
	}
	c.Functions = map[string]func(expr.Env, []expr.Value) (expr.Value, error){"field": xmlField}
	program, _ := expr.Compile(rewritten, &c) // any mistake has been reported of the hole as it is written
	return program
}

// xmlField follows local names from an element. It gives null where one is missing.
func xmlField(_ expr.Env, args []expr.Value) (expr.Value, error) {
	n, ok := args[0].(*xmltree.Node)
	if !ok {
		return nil, expr.Faultf(expr.InvalidMessage, "message is %s here, and not the XML that was sent", expr.TypeName(args[0]))
	}
	at := 0
	for _, name := range args[1:] {
		parent := at
		for i := parent + 1; i < n.End(parent); i = n.End(i) {
			if kind := n.Kind(i); (kind == xmltree.Element || kind == xmltree.Attribute) && n.Name(i).Local == name {
				if at != parent {
					return nil, expr.Faultf(expr.InvalidMessage, "the message has more than one %s: choose one with xpath()", name)
				}
				at = i
			}
		}
		if at == parent {
			return nil, nil
		}
	}
	return strings.TrimSpace(n.TextAt(at)), nil
}
