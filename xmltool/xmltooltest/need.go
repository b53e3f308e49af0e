// Package xmltooltest is for tests that run xmllint or xsltproc.
package xmltooltest

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips a test if either program is missing, or fails it if CI is set.
func Need(t testing.TB) {
	t.Helper()
	for _, program := range []string{"xmllint", "xsltproc"} {
		switch _, err := exec.LookPath(program); {
		case err == nil:
		case os.Getenv("CI") != "":
			t.Fatal(err)
		default:
			t.Skipf("%s is not installed (apt-get install libxml2-utils xsltproc)", program)
		}
	}
}

// Sheet returns a stylesheet with these declarations.
func Sheet(declarations string) string {
	return `<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">` + declarations + `</xsl:stylesheet>`
}

// Schema returns an XML Schema with these declarations.
func Schema(declarations string) string {
	return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">` + declarations + `</xs:schema>`
}
