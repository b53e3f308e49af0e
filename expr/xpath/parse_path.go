package xpath

import (
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

var nodeTypes = map[string]nodeTest{
	"node":                   {},
	"text":                   {kind: xmltree.Text, byKind: true},
	"comment":                {kind: xmltree.Comment, byKind: true},
	"processing-instruction": {kind: xmltree.Instruction, byKind: true},
}

func (t token) isNodeType() bool {
	_, ok := nodeTypes[t.text]
	return ok && t.kind == callToken
}

func (t token) startsStep() bool {
	return t.kind == nameToken || t.kind == axisToken || t.isNodeType() || t.is("@") || t.is(".") || t.is("..")
}

func (t token) isSlash() bool { return t.is("/") || t.is("//") }

func (p *parser) path() operand {
	t := p.token
	x := &path{}
	switch {
	case t.startsStep():
		p.needContext(t)
		x.start = operand{contextNode{}, nodeSetType, usesNode, t.offset}
		x.add(p.step())
	case t.isSlash():
		p.needContext(t)
		x.start = operand{rootNode{}, nodeSetType, usesDocument, t.offset}
		if p.accept("/") {
			if !p.token.startsStep() {
				return x.start
			}
			x.add(p.step())
		}
	default:
		if x.start = p.filter(); !p.token.isSlash() {
			return x.start
		}
		p.needNodes(x.start, stepUse)
	}
	for p.token.isSlash() {
		if p.next().is("//") {
			x.add(&step{axis: descendantOrSelfAxis})
		}
		x.add(p.step())
	}
	return p.shared(operand{x, nodeSetType, x.start.uses, t.offset})
}

func (p *parser) filter() operand {
	x := p.primary()
	if !p.token.is("[") {
		return x
	}
	p.needNodes(x, predicateUse)
	return p.shared(operand{&filter{x, p.predicateList()}, nodeSetType, x.uses, x.offset})
}

func (p *parser) step() *step {
	s := &step{axis: childAxis}
	switch {
	case p.accept("."):
		return &step{axis: selfAxis}
	case p.accept(".."):
		return &step{axis: parentAxis}
	case p.accept("@"):
		s.axis = attributeAxis
	case p.token.kind == axisToken:
		t := p.next()
		if i := slices.Index(axisNames, t.text); i >= 0 {
			s.axis = axis(i)
		} else {
			_ = p.errorf(t.offset, "unknown axis %s; the axes are %s", t, strings.Join(axisNames, ", "))
		}
		p.expect("::")
	}
	s.test = p.nodeTest(s.axis)
	s.predicates = p.predicateList()
	s.positional = slices.ContainsFunc(s.predicates, positional)
	return s
}

func (p *parser) nodeTest(on axis) nodeTest {
	if p.token.isNodeType() {
		test := nodeTypes[p.next().text]
		p.expect("(")
		if test.kind == xmltree.Instruction && p.token.kind == literalToken {
			test.name.Local, test.byURI, test.byLocal = p.next().text, true, true
		}
		p.expect(")")
		return test
	}
	if p.token.kind != nameToken {
		p.expected("a name or a node test")
		return nodeTest{}
	}
	test := nodeTest{kind: xmltree.Element, byKind: true, byURI: p.token.text != "*"}
	test.name, _ = p.resolve(p.token)
	test.byLocal = test.name.Local != "*"
	p.next()
	switch on {
	case attributeAxis:
		test.kind = xmltree.Attribute
	case namespaceAxis:
		test.kind = NamespaceNode
	}
	return test
}

func (p *parser) predicateList() (list predicates) {
	for p.accept("[") {
		p.predicates++
		list = append(list, abbreviated(p.expression()))
		p.predicates--
		p.expect("]")
	}
	return list
}

// abbreviated turns the predicate position() = n into n, which can end a search early.
func abbreviated(x operand) operand {
	c, ok := x.expression.(*comparison)
	if !ok || len(c.operators) != 1 || c.operators[0] != "=" || c.operands[1].gives != numberType {
		return x
	}
	if left, ok := c.operands[0].expression.(*coreCall); ok && left.uses == usesPosition {
		return c.operands[1]
	}
	return x
}
