package bpel_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/segno/segno"
	"github.com/segno/segno/bpel"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/xmltool/xmltooltest"
)

var update = flag.Bool("update", false, "write what is imported over the expected files")

// TestImportsAreAsExpected holds X.bpel to X.yaml, and its warnings to X.txt, which is absent if there are none.
func TestImportsAreAsExpected(t *testing.T) {
	xmltooltest.Need(t)
	files, _ := filepath.Glob("testdata/*.bpel")
	for _, file := range append(files, "../samples/loan-approval/loan-approval.bpel") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			result, err := bpel.Import(segno.Loader{}, file, filepath.Dir(file))
			if err != nil {
				t.Fatal(err)
			}
			var said strings.Builder
			for _, f := range result.Findings {
				// What xsltproc says differs between its versions.
				message, _, _ := strings.Cut(f.Text(), "xsltproc")
				fmt.Fprintf(&said, "%d:%d: %s\n", f.Pos.Line, f.Pos.Col, strings.TrimSpace(message))
			}
			if result.YAML == nil {
				t.Fatalf("it is refused:\n%s", &said)
			}
			expect(t, strings.TrimSuffix(file, "bpel")+"yaml", string(result.YAML))
			expect(t, strings.TrimSuffix(file, "bpel")+"txt", said.String())
		})
	}
}

func expect(t *testing.T, file, got string) {
	t.Helper()
	if want, _ := os.ReadFile(file); string(want) == got {
		return
	}
	if !*update {
		t.Errorf("%s differs from this; if that is meant, run with -update:\n%s", file, got)
	} else if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestImportedProcessesBehave(t *testing.T) {
	xmltooltest.Need(t)
	segnotest.Run(t, "testdata")
}

func TestCheckPointsOutEachOpaquePart(t *testing.T) {
	_, err := segno.Load("testdata/skeleton.yaml")
	if got := strings.Count(fmt.Sprint(err), "skeleton.yaml:"); got != 5 {
		t.Errorf("got %d mistakes, want 5:\n%v", got, err)
	}
}

func TestATimerThatReadsTheStartingMessage(t *testing.T) {
	xmltooltest.Need(t)
	files := fstest.MapFS{}
	for _, name := range []string{"starts.bpel", "desk.wsdl", "label.xsl"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	for want, edit := range map[string]*strings.Replacer{
		"xslt() cannot be used here": strings.NewReplacer(`'PT')`, `$pair.the.text)`),
		"is set before the <fromPart>": strings.NewReplacer(`'PT')`, `$label)`, ` variable="pair"`, "",
			"</correlations>\n      </receive>\n      <receive", `</correlations><fromParts><fromPart part="id" toVariable="label"/></fromParts></receive><receive`),
	} {
		files["x.bpel"] = &fstest.MapFile{Data: []byte(edit.Replace(string(files["starts.bpel"].Data)))}
		result, err := bpel.Import(segno.Loader{FS: files}, "x.bpel", ".")
		if err != nil || !slices.ContainsFunc(result.Findings, func(f bpel.Finding) bool { return strings.Contains(f.Message, want) }) {
			t.Errorf("got %v and %v, want %q", result.Findings, err, want)
		}
	}
}
