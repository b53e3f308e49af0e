package server

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

func littleEndian(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestBodiesAsPeopleSendThem(t *testing.T) {
	const digits, bom = `{"big":123456789012345678901234567890,"price":10.50,"text":"<é\u0000>"}`, "\uFEFF"
	const xml, latin = `<a b="é">é</a>`, "<a b=\"\xe9\">\xe9</a>"
	r := newRig(t)
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json", digits, digits},
		{"application/x-www-form-urlencoded", digits, digits},
		{"", digits, digits},
		{"application/json; charset", digits, digits},
		{"application/json; charset=UTF-8", bom + digits, digits},
		{"application/json", littleEndian(bom + digits), digits},
		{"application/json; charset=utf-16le", littleEndian(digits), digits},
		{"text/plain; charset=iso-8859-1", "\"\xe9\"", `"é"`},
		{"", "", "null"},
		{"application/json", " \r\n", "null"},
		{"application/xml", "", "null"},
		{"application/xml", xml, xml},
		{"Text/XML; charset=utf-8", bom + xml, xml},
		{"application/order+xml", littleEndian(bom + xml), xml},
		{"application/xml", `<?xml version="1.0" encoding="windows-1252"?>` + latin, xml},
		{"application/xml; charset=windows-1252", `<?xml version="1.0" encoding="UTF-8"?>` + latin, xml},
		{"application/xml; charset=windows-1252", littleEndian(bom + xml), xml},
	} {
		replyType := "application/json"
		if c.want == xml {
			replyType = "application/xml; charset=utf-8"
		}
		r.send("echo.echo", c.body, "Content-Type: "+c.contentType).is(200, c.want).header("Content-Type", replyType)
	}
	r.post(jobs, digits).has(201, `"output":`+digits)
	r.get("/v1/messages/1").has(200, `"body":`+digits)
}

func TestBrokenBodiesNameTheirCause(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json", `{"a":`, "line 1, column 6"},
		{"application/json", `1 2`, "nothing after"},
		{"application/json; charset=utf-8", "\"\xe9\"", "UTF-8"},
		{"application/json", strings.Repeat("[", 100_000), "256"},
		{"application/x-www-form-urlencoded", `<a/>`, "Content-Type: application/xml"},
		{"application/json", "\uFEFF<a/>", "Content-Type: application/xml"},
		{"application/json; charset=klingon", `1`, "klingon"},
		{"application/xml", `<a>`, "invalid XML"},
		{"application/xml; charset=utf-8", "<a>\xe9</a>", "UTF-8"},
		{"application/xml", `<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`, "DTD"},
		{"application/xml", strings.Repeat("<a>", 100_000), "256"},
	} {
		r.send("echo.echo", c.body, "Content-Type: "+c.contentType).fails(400, "invalidMessage", c.want)
		r.post(jobs, c.body, "Content-Type: "+c.contentType).fails(400, "invalidMessage", c.want)
	}
	r.send("echo.echo", "1", "Content-Encoding: gzip").fails(415, "invalidMessage", "gzip")
	r.do("POST", jobs, io.MultiReader(strings.NewReader("12"), iotest.ErrReader(io.ErrUnexpectedEOF))).fails(400, "invalidMessage", "whole")
	r.get("/v1/instances").is(200, `{"instances":[]}`)
}

func TestWhatIsWithinTheLimitInBytesIsAccepted(t *testing.T) {
	for _, item := range []string{`{"a":1}`, `[[1]]`, `1e18`, `1e60`, `1e-60`, `15e99`} {
		body := "[" + strings.Repeat(item+",", 99) + item + "]"
		r := newRig(t, func(r *rig) { r.config.Limits.MessageBytes = len(body) })
		r.send("echo.echo", body).has(200)
	}
}

func TestABodyPastTheLimitIsNotRead(t *testing.T) {
	r := newRig(t, func(r *rig) { r.config.Limits.MessageBytes = 100 })
	text := `"` + strings.Repeat("a", 98) + `"`
	r.send("echo.echo", text).is(200, text)
	r.send("echo.echo", text+" ").fails(413, "invalidMessage", "100 bytes")

	huge := strings.NewReader(strings.Repeat(" ", 1<<20))
	r.do("POST", jobs, io.MultiReader(huge)).fails(413, "invalidMessage")
	if read := int(huge.Size()) - huge.Len(); read > 101 {
		t.Errorf("%d bytes of a body of unknown length were read", read)
	}

	listener := httptest.NewServer(r.server)
	defer listener.Close()
	connection, err := net.Dial("tcp", listener.Listener.Addr().String())
	r.must(err)
	defer connection.Close()
	fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000000\r\n\r\n", jobs)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	r.must(err)
	defer response.Body.Close()
	if response.StatusCode != 413 || !response.Close {
		t.Errorf("a body that was only announced got %s, closing: %v", response.Status, response.Close)
	}
}
