package server

import (
	"strings"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
)

const (
	soap11  = "http://schemas.xmlsoap.org/soap/envelope/"
	soap12  = "http://www.w3.org/2003/05/soap-envelope"
	counter = "/soap/counter/front"
	desk    = "/soap/desk/client"
	user    = `<s:user e:mustUnderstand="1">Ann</s:user>`
)

func wrapped(version, header, body string) string {
	return `<e:Envelope xmlns:e="` + version + `" xmlns:s="urn:shop" xmlns:a="http://www.w3.org/2005/08/addressing">` +
		`<e:Header>` + header + `</e:Header><e:Body>` + body + `</e:Body></e:Envelope>`
}

func item(name string) string { return "<s:item>" + name + "</s:item>" }

func (r *rig) serveShop() { r.must(r.engine.Reload(r.Context(), r.load("counter", "desk"), nil)) }

func (r *rig) call(path, header, body string, headers ...string) answer {
	r.Helper()
	return r.post(path, wrapped(soap11, header, body), headers...)
}

func TestSOAPIsAnsweredInItsOwnVersion(t *testing.T) {
	play(t, func(r *rig) {
		r.serveShop()
		for version, c := range map[string]struct {
			contentType, blame string
			refused            int
		}{
			soap11: {"text/xml; charset=utf-8", ">soap:Client<", 500},
			soap12: {"application/soap+xml; charset=utf-8", ">soap:Sender<", 400},
		} {
			post := func(header, body string, status int, texts ...string) {
				r.Helper()
				r.post(counter, wrapped(version, header, body), "Content-Type: "+c.contentType).
					has(status, append(texts, version)...).header("Content-Type", c.contentType)
			}
			post("", item("tea"), 200, `>3.5</s:amount></s:price></soap:Body>`)
			post("", `<s:divide><a>6</a><b>3</b></s:divide>`, 200, `<rpc:divideResponse xmlns:rpc="urn:shop"><result>2</result>`)
			post("", item("gold"), 500, `xmlns:fault="urn:shop">fault:soldOut<`, `>soldOut`, `<s:reason>no gold</s:reason>`)
			post("", item("parts"), 500, `xmlns:fault="urn:shop">fault:odd<`, `>parts</s:item><b>&lt;1&gt;</b>`)
			post("", item("list"), 500, `"urn:segno:fault">fault:plain<`, `>plain: a list<`, `<data xmlns="urn:segno:fault">[1,"&lt;"]</data>`)
			post("", item("exit"), 500, `fault:exited`)
			post("", item("standard"), 500, `/wsbpel/2.0/process/executable">fault:selectionFailure<`)
			post(user, item("tea"), 500, "soap:MustUnderstand")
			post("", `<s:other/>`, c.refused, c.blame, "no operation takes the element {urn:shop}other")
			post("", `<s:price>1</s:price>`, c.refused, c.blame, "never receives the operation unused")
			post("", `<s:divide><a>6</a></s:divide>`, c.refused, c.blame, "for the part b")
			post("", `<s:item>`, c.refused, c.blame, "invalidMessage: invalid XML at line 1")
		}
		r.post(counter, wrapped("urn:soap13", "", item("tea"))).has(500, "soap:VersionMismatch", soap11)
		r.post(counter, item("tea")).has(500, "soap:Client")
		r.call(counter+"?WSDL", "", item("\xe9"), "Content-Type: text/xml; charset=iso-8859-1").has(200, ">1.5<")
	})
}

func TestWhatIsAboutHTTPKeepsItsStatus(t *testing.T) {
	play(t, func(r *rig) {
		r.serveShop()
		r.post("/soap/counter/back", "").has(404, "soap:Client", "notFound")
		r.call(counter, "", item(strings.Repeat("x", 1000))).has(413, "soap:Client")
		r.call(counter, "", item("tea"), "Content-Type: multipart/related").has(415, "MTOM")
		r.call(counter+"?id=1", "", item("tea")).has(500, "soap:Client", "no parameter")
		r.disk.full.Store(true)
		r.call(counter, "", item("tea")).has(503, "soap:Server").header("Retry-After", "1").lacks("segno.db")
	}, func(r *rig) { r.config.Limits.MessageBytes = 1000 })
}

func TestAMessageIDIsAnIdempotencyKey(t *testing.T) {
	play(t, func(r *rig) {
		r.serveShop()
		const id = `<a:MessageID>urn:1</a:MessageID>`
		r.call(counter, id, item("slow")).has(504, "soap:Server", "has no reply yet")
		r.call(counter+"?wait=1m", id, item("tea")).has(200, ">4.5<", "<wsa:RelatesTo>urn:1<", "<wsa:Action>urn:shop:counter:quoteResponse<")
		r.call(counter, id, item("gold"), "Idempotency-Key: other").has(500, "<wsa:Action>urn:shop:counter:quote:Fault:soldOut<")
		r.call(counter, "", item("tea"), "Idempotency-Key: other").has(500, "soldOut").lacks("wsa:")
	})
}

func TestHeadersActionsAndAddresses(t *testing.T) {
	play(t, func(r *rig) {
		r.serveShop()
		r.call(desk, user, item("tea")).has(500, "open, close all take this body")
		opened := r.call(desk, user+`<a:ReplyTo><a:Address>urn:back</a:Address></a:ReplyTo>`, item("tea"), `SOAPAction: "urn:open"`).is(202, "").Header()
		message, err := r.engine.Message(r.Context(), opened.Get("Segno-Message"))
		r.must(err)
		if replyTo := message.Body.Raw().(map[string]any)["$replyTo"]; expr.Text(replyTo) != "urn:back" {
			r.Errorf("the reply address is %v", replyTo)
		}
		const action = `<a:Action>urn:close</a:Action>`
		r.call(desk+"?instance=99", action, item("cup")).has(500, "soap:Client", "noInstance")

		// The instance outlives its process.
		r.must(r.engine.Reload(r.Context(), r.load("echo"), segno.Bindings{}))
		r.get(counter+"?wsdl").fails(404, "notFound")
		to := desk + "?instance=" + opened.Get("Segno-Instance")
		r.get(to+"&wsdl").has(200, `location="http://127.0.0.1:7346`+to+`"`)
		r.call(to, action, item("cup")).has(200, ">Ann</s:user></soap:Header>", ">cup</s:item></soap:Body>")
	})
}

func TestTheWSDLHasTheRealAddress(t *testing.T) {
	play(t, func(r *rig) {
		r.serveShop()
		r.get(desk+"?wsdl", "Host: localhost:80").header("Content-Type", "text/xml; charset=utf-8").lacks("old.example.com").
			has(200, `<port name="deskPort" binding="s:deskBinding"><soap:address location="http://localhost:80`+desk+`"/>`,
				`schemaLocation="http://localhost:80`+desk+`?wsdl=1"`)
		r.get(desk+"?wsdl=1").has(200, `<element name="item"`)
		r.get(desk+"?wsdl=2").fails(404, "notFound")
		r.get(desk+"?wsdl=shop.xsd").fails(400, "badRequest")
		r.get(desk).fails(400, "badRequest", "add ?wsdl")
		r.server.config.PublicURL = "https://example.com/flows/"
		r.get(counter+"?WSDL").has(200, `location="https://example.com/flows`+counter+`"`).lacks("deskService").lacks("127.0.0.1")
	})
}
