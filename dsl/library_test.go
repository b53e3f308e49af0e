package dsl_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// shelf is a folder that counts how often each of its files is read.
type shelf struct {
	files map[string]string
	reads map[string]int
}

func (s *shelf) options() dsl.Options {
	s.reads = map[string]int{}
	return dsl.Options{Library: &dsl.Library{
		Options: func(string) dsl.Options { return dsl.Options{} },
		ReadFile: func(name string) ([]byte, error) {
			s.reads[name]++
			if text, ok := s.files[name]; ok {
				return []byte(text), nil
			}
			return nil, fs.ErrNotExist
		},
	}}
}

func (s *shelf) parse(name string, o dsl.Options) (*dsl.Process, error) {
	return dsl.Parse(name, []byte(s.files[name]), o)
}

func using(name, uses, do string) string {
	return fmt.Sprintf("segno: 1\nprocess: %s\nuses: [%s]\ndo: [%s]\n", name, uses, do)
}

const policyTable = "segno: 1\ndecision: policy\nrules: [then: 1]\n"

func TestUsesWithADiamondAndACycle(t *testing.T) {
	s := &shelf{files: map[string]string{
		"trip.yaml":        using("trip", "legs/hotel.yaml, ./legs/flight.yaml", "call: hotel, call: flight"),
		"legs/hotel.yaml":  using("hotel", "../pay.yaml, ../policy.yaml", "call: pay, decide: policy"),
		"legs/flight.yaml": using("flight", "../legs/../pay.yaml, ../trip.yaml", "call: pay, call: trip"),
		"pay.yaml":         using("pay", "policy.yaml, pay.yaml", "decide: policy"),
		"policy.yaml":      policyTable,
	}}
	o := s.options()
	trip, err := s.parse("trip.yaml", o)
	if err != nil {
		t.Fatal(err)
	}
	processes, tables := trip.Used()
	var names []string
	for _, p := range processes {
		names = append(names, p.Name)
	}
	if got := strings.Join(names, " "); got != "pay hotel flight" || len(tables) != 1 || tables[0].Name != "policy" {
		t.Errorf("it uses %s and %v", got, tables)
	}
	if pay, err := s.parse("pay.yaml", o); err != nil || pay != processes[0] {
		t.Errorf("pay was compiled again: %v", err)
	}
	for name, reads := range s.reads {
		if reads > 1 {
			t.Errorf("%s was read %d times", name, reads)
		}
	}
}

func TestWhatIsUsedIsNoPartOfTheVersion(t *testing.T) {
	s := &shelf{files: map[string]string{"p.yaml": using("p", "policy.yaml", "decide: policy"), "policy.yaml": policyTable}}
	checked, err := s.parse("p.yaml", s.options())
	stored, storedErr := s.parse("p.yaml", dsl.Options{})
	if err := errors.Join(err, storedErr); err != nil {
		t.Fatal(err)
	}
	if checked.Version != stored.Version || len(checked.Files) > 0 {
		t.Errorf("the versions are %s and %s, with the files %v", checked.Version, stored.Version, checked.Files)
	}
	if processes, tables := stored.Used(); len(processes)+len(tables) > 0 {
		t.Error("uses was followed without a library")
	}
}

func TestAMistakeInAUsedFileStaysThere(t *testing.T) {
	s := &shelf{files: map[string]string{
		"a.yaml":      using("a", "b.yaml, c.yaml", "call: b, call: c"),
		"b.yaml":      using("b", "a.yaml, c.yaml, policy.yaml", "call: nobody, decide: policy"),
		"c.yaml":      using("c", "broken.yaml", "call: unknowable"),
		"broken.yaml": "process: [",
		"policy.yaml": policyTable + "hitPolicy: last\n",
	}}
	o := s.options()
	for _, first := range []string{"a.yaml", "b.yaml"} {
		p, err := s.parse(first, o)
		found, _ := errors.AsType[source.Errors](err)
		var got []string
		for _, e := range found {
			got = append(got, e.Pos.String()+" "+e.SourceLine)
		}
		const want = "b.yaml:4:12 do: [call: nobody, decide: policy]|broken.yaml:1:10 process: [|policy.yaml:4:12 hitPolicy: last"
		if p != nil || strings.Join(got, "|") != want {
			t.Errorf("%s: got %q", first, got)
		}
	}
}

func TestALibraryDoesNotMistakeOneTextForAnother(t *testing.T) {
	o := new(shelf).options()
	for _, name := range []string{"first", "second"} {
		if p, err := dsl.Parse("p.yaml", []byte(using(name, "", "empty")), o); err != nil || p.Name != name {
			t.Errorf("%s: got %v, %v", name, p, err)
		}
	}
}

func TestAFaultHandlerMustNotDropTheUndoOfAChild(t *testing.T) {
	const undo = "{scope: , do: [empty], compensationHandler: [empty]}"
	for do, refused := range map[string]bool{
		"call: plain, empty":                     false,
		"call: booking, empty":                   true,
		"call: agent, empty":                     true,
		"call: quick, empty":                     false,
		"{call: booking, autonomy: peer}, empty": false,
		"call: plain, call: booking":             false,
		"call: booking, call: booking":           true,
		"{while: 'true', do: [call: booking]}":   true,
	} {
		s := &shelf{files: map[string]string{
			"p.yaml":       using("p", "plain.yaml, booking.yaml, agent.yaml, quick.yaml", do) + "faultHandlers: [catchAll: [empty]]",
			"plain.yaml":   using("plain", "", "empty"),
			"booking.yaml": using("booking", "", undo),
			"agent.yaml":   using("agent", "booking.yaml", "call: booking"),
			"quick.yaml":   using("quick", "", undo) + "durable: false",
		}}
		_, err := s.parse("p.yaml", s.options())
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "would never undo") {
			t.Errorf("%s: refused should be %t: %v", do, refused, err)
		}
	}
}
