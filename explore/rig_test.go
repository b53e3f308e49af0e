package explore

import (
	"testing"

	"github.com/segno/segno/segnotest"
)

func load(t testing.TB, name string) *segnotest.File {
	t.Helper()
	file, err := segnotest.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func explored(t testing.TB, file *segnotest.File, test *segnotest.Test, o Options) *Result {
	t.Helper()
	result, err := Test(t.Context(), file, test, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}
