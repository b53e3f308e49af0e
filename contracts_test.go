package segno_test

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/xmltool"
	"github.com/segno/segno/xmltool/xmltooltest"
)

func TestContractCases(t *testing.T) {
	xmltooltest.Need(t)
	segnotest.Run(t, "testdata/contracts")
}

func loadWithContracts(yaml string) (*segno.Process, error) {
	return segno.LoadFS(fstest.MapFS{
		"p.yaml": {Data: []byte("segno: 1\nprocess: p\n" + yaml)},
		"n.xsd":  {Data: []byte(xmltooltest.Schema(`<xs:element name="n" type="xs:int"/>`))},
		"s.xsl":  {Data: []byte(xmltooltest.Sheet(`<xsl:template match="/"><m><xsl:value-of select="n + 1"/></m></xsl:template>`))},
	}, "p.yaml")
}

func contractRig(t *testing.T, yaml string, config segno.Config) *rig {
	xmltooltest.Need(t)
	process, err := loadWithContracts(yaml)
	config.Processes, config.Logger, config.Store = []*segno.Process{process}, slog.New(slog.DiscardHandler), memory.New()
	r := &rig{t: t, config: config}
	r.must(err)
	r.restart()
	t.Cleanup(r.close)
	return r
}

func element(text string) *xmltree.Node {
	n, _ := xmltree.ParseText(text)
	return n
}

const (
	transforming = "do: [empty]\noutput: ${xpath(xslt(input, 's.xsl'), 'number(.)')}"
	validating   = "operations: {a: {schema: n.xsd}}\ndo: [{receive: a, createInstance: true}]"
)

func TestAMissingProgramIsReportedAtLoad(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for yaml, want := range map[string]string{
		transforming: "p.yaml:4:17: the stylesheet cannot be used: the program xsltproc cannot be run: it is not installed",
		validating:   "p.yaml:3:26: the schema cannot be used: the program xmllint cannot be run: it is not installed",
	} {
		if _, err := loadWithContracts(yaml); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWithoutAVerdictNothingIsStored(t *testing.T) {
	r := contractRig(t, validating, segno.Config{})
	path := os.Getenv("PATH")
	t.Setenv("PATH", t.TempDir())
	_, err := r.Send(t.Context(), "p", "a", element("<n>1</n>"))
	wantError(t, err, segno.ErrNotValidated)
	delivery := partner.Delivery{Body: element("<n>x</n>"), Key: "1", KeepRefused: true}
	wantError(t, deliverTo(t, r.Sink("s", "p", "a"), delivery), segno.ErrNotValidated)
	r.wantFates()

	t.Setenv("PATH", path)
	r.must(deliverTo(t, r.Sink("s", "p", "a"), delivery))
	r.send("a", element("<n>1</n>"))
	_, err = r.Send(t.Context(), "p", "a", element("<n>x</n>"))
	if want := "invalidMessage: the message does not fit the schema of a: /n: 'x' is not a valid value of the atomic type 'xs:int'"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	_, err = r.Send(t.Context(), "p", "a", "<n>1</n>")
	wantFault(t, err, expr.InvalidMessage)
	r.wantFates(segno.Dead, segno.Consumed, segno.Refused, segno.Refused)
}

func TestTheAnswerOfARealPartnerIsValidated(t *testing.T) {
	echo := segno.Func(func(_ context.Context, message segno.Value) (segno.Value, error) { return message, nil })
	r := contractRig(t, `
partners: {s: }
operations: {s.echo: {schema: n.xsd}}
variables: {result: fits}
output: ${result}
faultHandlers: [{catch: invalidMessage, do: [assign: {result: "${fault.message contains '/n: '}"}]}]
do: [{invoke: s.echo, with: "${input}"}]`, segno.Config{Partners: segno.Partners{"s": echo}})
	r.wantOutput(r.start(element("<n>1</n>")), `"fits"`)
	r.wantOutput(r.start(element("<n>x</n>")), "true")
}

// stuck transforms nothing. It says when a transformation begins, and when it is ended.
type stuck struct {
	xmltool.Programs
	events chan string
}

func (s stuck) Transform(ctx context.Context, _ *xmlfile.Sheet, _ *xmltree.Node, _ map[string]any, _ int) (expr.Value, error) {
	s.events <- "begun"
	<-ctx.Done()
	s.events <- "ended"
	return nil, ctx.Err()
}

func TestATransformationEndsWithItsInstance(t *testing.T) {
	tools := stuck{events: make(chan string, 2)}
	r := contractRig(t, transforming, segno.Config{XML: tools})
	for _, end := range []func(context.Context, string) error{r.Cancel, r.Terminate} {
		id := r.start(element("<n>1</n>"))
		begun := <-tools.events
		r.must(end(t.Context(), id))
		wantEqual(t, "the events", []string{begun, <-tools.events}, []string{"begun", "ended"})
	}
}

func TestATransformationOutlastsARestartAndAMissingProgram(t *testing.T) {
	tools := stuck{events: make(chan string, 2)}
	r := contractRig(t, transforming, segno.Config{XML: tools})
	id := r.start(element("<n>1</n>"))
	<-tools.events

	path := os.Getenv("PATH")
	t.Setenv("PATH", t.TempDir())
	r.config.XML = nil
	r.change("do: [empty]", true)
	_, err := r.Settle(t.Context())
	r.must(err)
	if in := r.instance(id); in.Status != segno.Suspended || !strings.Contains(in.Reason, "xsltproc") {
		t.Fatalf("without the program it is %s: %s", in.Status, in.Reason)
	}
	t.Setenv("PATH", path)
	r.must(r.Resume(t.Context(), id))
	r.wantOutput(id, "2")
}
