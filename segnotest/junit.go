package segnotest

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"
)

type (
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []*junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCounts struct {
		Tests    int     `xml:"tests,attr"`
		Failures int     `xml:"failures,attr"`
		Errors   int     `xml:"errors,attr"`
		Time     seconds `xml:"time,attr"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr"`
		Line    int           `xml:"line,attr,omitempty"`
		Time    seconds       `xml:"time,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

// WriteJUnit writes JUnit XML with a suite for each file. A file that did not load has one case, with an error.
func WriteJUnit(w io.Writer, results []*Result, broken map[string]error) error {
	var report junitReport
	suites := map[string]*junitSuite{}
	add := func(file string, c junitCase) {
		if suites[file] == nil {
			suites[file] = &junitSuite{Name: file}
			report.Suites = append(report.Suites, suites[file])
		}
		c.Class, c.File = file, file
		suites[file].Cases = append(suites[file].Cases, c)
		suites[file].count(c)
		report.count(c)
	}
	for _, r := range results {
		c := junitCase{Name: r.Test.Name, Line: r.Test.Pos.Line, Time: seconds(r.Took)}
		if len(r.Failures) > 0 {
			c.Failure = &junitProblem{Message: r.Failures[0].Message, Text: r.Report()}
		}
		add(r.File.Name, c)
	}
	for _, file := range slices.Sorted(maps.Keys(broken)) {
		add(file, junitCase{Name: "load", Error: &junitProblem{Message: "the file did not load", Text: broken[file].Error()}})
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	n.Time += c.Time
	if c.Failure != nil {
		n.Failures++
	}
	if c.Error != nil {
		n.Errors++
	}
}
