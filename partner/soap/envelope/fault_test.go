package envelope_test

import (
	"fmt"
	"testing"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner/soap/envelope"
)

var declared = []envelope.DeclaredFault{
	{Name: name("late"), Layout: envelope.Layout{Body: []envelope.Part{element("why", "problem")}}},
	{Name: name("lost"), Layout: envelope.Layout{Body: []envelope.Part{element("why", "problem")}}},
	{Name: name("bare")},
	{Name: name("count"), Layout: envelope.Layout{Body: []envelope.Part{{Name: "n", Simple: true}}}},
}

func TestFaultsAreNamed(t *testing.T) {
	const problem = `<o:problem xmlns:o="urn:o"/>`
	for _, c := range []struct{ namespace, fields, want string }{
		{soap11, `<faultcode>s:Server</faultcode><faultstring> no </faultstring>`, "{" + soap11 + "}Server|no|<nil>"},
		{soap11, `<s:faultcode>undeclared:Odd</s:faultcode><detail>words</detail>`, "Odd||words"},
		{soap11, ``, "rejected||<nil>"},
		{soap11, `<faultcode>o:bare</faultcode><detail/>`, "{urn:o}bare||map[]"},
		{soap11, `<faultcode>s:Server</faultcode><detail><o:x/><o:y/></detail>`, `{urn:o}x||<o:x xmlns:o="urn:o"/>`},
		{soap11, `<faultcode>s:Server</faultcode><detail><trace/><o:problem/></detail>`, "{urn:o}late||map[why:" + problem + "]"},
		{soap11, `<faultcode>o:lost</faultcode><detail><o:problem/></detail>`, "{urn:o}lost||map[why:" + problem + "]"},
		{soap12, `<s:Code><s:Value>s:Sender</s:Value></s:Code><s:Reason><s:Text>a</s:Text><s:Text>b</s:Text></s:Reason>`, "{" + soap12 + "}Sender|a|<nil>"},
		{soap12, `<s:Code><s:Value>s:Sender</s:Value><s:Subcode><s:Value>o:a</s:Value><s:Subcode><s:Value>o:b</s:Value></s:Subcode></s:Subcode></s:Code>`, "{urn:o}b||<nil>"},
	} {
		f := read(t, wrap(c.namespace, "", "<s:Fault>"+c.fields+"</s:Fault>")).Raised(declared)
		if got := fmt.Sprintf("%s|%s|%v", f.Name, f.Message, f.Data); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.fields, got, c.want)
		}
	}
	if f := read(t, wrap(soap11, "", "<o:Fault/>")).Raised(declared); f != nil {
		t.Errorf("an element of another namespace was taken for the fault %v", f)
	}
}

func TestAFaultIsReadAsItWasWritten(t *testing.T) {
	detail, err := declared[3].Detail(map[string]any{"n": 3})
	if err != nil {
		t.Fatal(err)
	}
	for _, version := range []envelope.Version{envelope.V11, envelope.V12} {
		for want, f := range map[string]*envelope.Fault{
			"{urn:o}count|a <b> \uFFFD|map[n:3]": {Code: envelope.Receiver, Reason: "a <b> \x00", Detail: detail},
			"{urn:o}own||<nil>":                  {Code: envelope.Receiver, Subcode: name("own")},
			"plain||<nil>":                       {Code: envelope.Receiver, Subcode: envelope.Name{Local: "plain"}},
			"x||<x/>":                            {Code: envelope.Sender, Detail: []*xmltree.Node{parse(t, "<x/>")}},
			[]string{"{" + soap11 + "}Client", "{" + soap12 + "}Sender"}[version] + "|no|<nil>": envelope.Faultf(envelope.Sender, "no"),
		} {
			raised := read(t, string(envelope.WriteFault(version, envelope.Addressing{}, f))).Raised(declared)
			if got := fmt.Sprintf("%s|%s|%v", raised.Name, raised.Message, raised.Data); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}
