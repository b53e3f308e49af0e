package dsl_test

import (
	"encoding/json"
	"testing"
	"testing/fstest"

	"github.com/segno/segno/dsl"
)

func TestATasksSchemaKeepsItsOrder(t *testing.T) {
	const schema = `{"properties":{"z":{"enum":[2.50,null,true]},"a":{}}}`
	files := fstest.MapFS{
		"s.json":    {Data: []byte("\ufeff" + schema + "\r\n")},
		"s.yaml":    {Data: []byte("properties:\n  z: {enum: [2.50, null, true]}\n  a: {}\n")},
		"defs.json": {Data: []byte(`{"type": "null", "$defs": {"s": ` + schema + `}}`)},
	}
	for written, want := range map[string]string{
		schema: schema, "s.json": schema, "s.yaml": schema,
		`"defs.json#/$defs/s"`: `{"$defs":{"s":` + schema + `},"$ref":"#/$defs/s"}`,
	} {
		p, err := dsl.Parse("p.yaml", []byte("segno: 1\nprocess: p\ndo:\n  - task: t\n    schema: "+written), dsl.Options{ReadFile: files.ReadFile})
		if err != nil {
			t.Fatal(err)
		}
		got, err := json.Marshal(p.Activities[len(p.Activities)-1].Kind.(*dsl.Task).Schema.Document)
		if string(got) != want {
			t.Errorf("%s: got %s (%v), want %s", written, got, err, want)
		}
	}
}
