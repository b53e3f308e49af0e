package bpel_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/segno/segno"
	"github.com/segno/segno/bpel"
	"github.com/segno/segno/bpel/document"
)

// TestWhatTheAnalysisAcceptsIsImported leaves out each attribute and each leaf in turn. An abstract process may
// do that nearly anywhere.
func TestWhatTheAnalysisAcceptsIsImported(t *testing.T) {
	read := func(name string) []byte {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	files := fstest.MapFS{"desk.wsdl": {Data: read("desk.wsdl")}}
	piece := regexp.MustCompile(` \w+="[^"]*"|<\w+[^<>]*/>|<\w+>[^<>]*</\w+>`)
	attribute := regexp.MustCompile(` \w+="[^"]*"`)
	for _, name := range []string{"conversation.bpel", "undo.bpel", "endpoints.bpel"} {
		executable := string(read(name))
		abstract := strings.Replace(executable, document.Executable+`"`, document.Abstract+`" abstractProcessProfile="urn:any"`, 1)
		for _, text := range []string{executable, abstract} {
			imported := 0
			for _, span := range append(piece.FindAllStringIndex(text, -1), attribute.FindAllStringIndex(text, -1)...) {
				files["x.bpel"] = &fstest.MapFile{Data: []byte(text[:span[0]] + text[span[1]:])}
				result, err := bpel.Import(segno.Loader{FS: files}, "x.bpel", ".")
				if err != nil {
					t.Fatal(err)
				}
				for _, f := range result.Findings {
					if strings.Contains(f.Message, "cannot be imported") {
						t.Errorf("%s without %s: %s", name, text[span[0]:span[1]], f.Message)
					}
				}
				if result.YAML != nil {
					imported++
				}
			}
			if imported == 0 {
				t.Errorf("no variant of %s is imported", name)
			}
		}
	}
}
