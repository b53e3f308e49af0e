package envelope_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno/partner/soap/envelope"
)

func addressed(t *testing.T, namespace, headers string) (envelope.Addressing, *envelope.Fault) {
	t.Helper()
	return read(t, strings.Replace(wrap(soap11, headers, ""), "<s:Header>", `<s:Header xmlns:a="`+namespace+`">`, 1)).Addressing()
}

func TestACallbackGoesWhereTheRequestSaid(t *testing.T) {
	for _, c := range []struct{ namespace, list, mark string }{
		{envelope.WSA, "ReferenceParameters", ` wsa:IsReferenceParameter="true"`},
		{"http://schemas.xmlsoap.org/ws/2004/08/addressing", "ReferenceParameters", ""},
		{"http://schemas.xmlsoap.org/ws/2003/03/addressing", "ReferenceProperties", ""},
	} {
		a, fault := addressed(t, c.namespace, fmt.Sprintf(`<a:MessageID> urn:1 </a:MessageID>
			<a:ReplyTo><a:Address>http://h/?a&amp;b</a:Address><a:%s><o:id>7</o:id><a:To>elsewhere</a:To></a:%[1]s></a:ReplyTo>`, c.list))
		if fault != nil {
			t.Fatal(fault.Reason)
		}
		to, err := envelope.ReadReference(a.Callback())
		if err != nil {
			t.Fatal(err)
		}
		got := string(envelope.WriteContent(envelope.V11, envelope.Addressing{Namespace: to.Namespace, To: to.Address, Parameters: to.Parameters}, nil))
		want := `<soap:Header xmlns:wsa="` + c.namespace + `"><wsa:To>http://h/?a&amp;b</wsa:To><wsa:RelatesTo>urn:1</wsa:RelatesTo><o:id` + c.mark + ` xmlns:o="urn:o">7</o:id></soap:Header>`
		if !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}

		a, _ = addressed(t, c.namespace, `<a:MessageID>urn:2</a:MessageID><a:ReplyTo><a:Address>`+envelope.Anonymous(c.namespace)+`</a:Address></a:ReplyTo>`)
		response, _ := read(t, string(envelope.WriteContent(envelope.V11, a.Response("urn:done"), nil))).Addressing()
		if a.Callback() != nil || response.Namespace != c.namespace || response.RelatesTo != "urn:2" || response.Action != "urn:done" {
			t.Errorf("an anonymous request has the callback %v and the response %+v", a.Callback(), response)
		}
	}
}

func TestAParameterKeepsItsOwnPrefixWSA(t *testing.T) {
	to, err := envelope.ReadReference(parse(t, `<EndpointReference xmlns="`+envelope.WSA+`"><Address>urn:a</Address>
		<ReferenceParameters><wsa:id xmlns:wsa="urn:o"/></ReferenceParameters></EndpointReference>`))
	if err != nil {
		t.Fatal(err)
	}
	written := parse(t, string(envelope.WriteContent(envelope.V11, envelope.Addressing{Namespace: envelope.WSA, Parameters: to.Parameters}, nil)))
	const parameter = 2
	if mark, _ := written.Attribute(parameter, envelope.WSA, "IsReferenceParameter"); mark != "true" || written.Name(parameter).URI != "urn:o" {
		t.Errorf("got %s", written)
	}
}

func TestBadAddressing(t *testing.T) {
	for want, headers := range map[string]string{
		"more than one wsa:To": `<a:To>a</a:To><a:To>b</a:To>`,
		"has no Address":       `<a:ReplyTo/>`,
		"more than 64":         `<a:ReplyTo><a:Address>a</a:Address><a:ReferenceParameters>` + strings.Repeat("<p/>", 65) + `</a:ReferenceParameters></a:ReplyTo>`,
	} {
		if _, fault := addressed(t, envelope.WSA, headers); fault == nil || !strings.Contains(fault.Reason, want) {
			t.Errorf("got %v, want %s", fault, want)
		}
	}
}
