package segnotest_test

import (
	"testing"

	"github.com/segno/segno/segnotest"
)

func TestCoreCases(t *testing.T) { segnotest.Run(t, "../testdata/cases/core") }

func TestLanguageCases(t *testing.T) { segnotest.Run(t, "../testdata/cases/language") }

func TestBusinessCases(t *testing.T) { segnotest.Run(t, "../testdata/cases/business") }

func TestFormsThatPass(t *testing.T) { segnotest.Run(t, "testdata/pass") }
