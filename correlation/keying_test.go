package correlation_test

import (
	"crypto/sha256"
	"strings"
	"testing"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
)

const (
	keyed = `
segno: 1
process: p
correlationSets: {s: {ask: message.id}}
do: [{receive: ask, createInstance: true, correlate: s}]
`
	desk = `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:d" targetNamespace="urn:d">
  <message name="m"><part name="id" type="xsd:string"/></message>
  <portType name="desk"><operation name="ask"><input message="d:m"/></operation></portType>
</definitions>`
)

func keying(t *testing.T, process, wsdl string) string {
	t.Helper()
	p, err := dsl.Parse("p.yaml", []byte(process), dsl.Options{ReadFile: func(string) ([]byte, error) { return []byte(wsdl), nil }})
	if err != nil {
		t.Fatal(err)
	}
	return correlation.Keying(p, p.Operations["ask"])
}

func TestKeyingFollowsTheTypeOfTheMessage(t *testing.T) {
	const typed = keyed + "namespaces: {d: 'urn:d'}\nimports: desk.wsdl\nservices: {desk: 'd:desk'}\n"
	first := keying(t, typed, desk)
	if keying(t, typed, strings.Replace(desk, "xsd:string", "xsd:int", 1)) == first {
		t.Error("007 now has the key 7, but the keying is the same")
	}
	if keying(t, typed, desk+"<!-- reviewed -->") != first {
		t.Error("a comment changes the keying")
	}
}

// Held messages are stored with their keying.
func TestKeyingWithoutTypesStaysAsItIs(t *testing.T) {
	want := sha256.Sum256([]byte(`["UTC",{},"s",["message.id"],null]`))
	if got := keying(t, keyed, ""); got != string(want[:12]) {
		t.Errorf("got %x, want %x", got, want[:12])
	}
}
