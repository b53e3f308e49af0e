package interp_test

import (
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/xmltool/xmltooltest"
)

// With no instance kept in memory, each validation's request and verdict pass through the stored state.
func TestAValidationSurvivesEncoding(t *testing.T) {
	xmltooltest.Need(t)
	file, err := segnotest.Loader{Engine: segno.Limits{CachedInstances: -1}}.Load("../testdata/contracts/validate.test.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range file.Tests {
		if result := file.Play(t.Context(), test); len(result.Failures) > 0 {
			t.Errorf("%s: %v", test.Name, result.Failures)
		}
	}
}
