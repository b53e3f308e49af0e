package envelope

import (
	"mime"
	"net/http"
	"strings"
)

// Version is a version of SOAP.
type Version uint8

// The versions.
const (
	V11 Version = iota
	V12
)

const mediaType12 = "application/soap+xml"

func (v Version) namespace() string {
	if v == V12 {
		return "http://www.w3.org/2003/05/soap-envelope"
	}
	return "http://schemas.xmlsoap.org/soap/envelope/"
}

func (v Version) name(local string) Name { return Name{v.namespace(), local} }

// ContentType returns that of a response.
func (v Version) ContentType() string {
	if v == V12 {
		return mediaType12 + "; charset=utf-8"
	}
	return "text/xml; charset=utf-8"
}

// RequestHeader returns the HTTP headers that say what a request is, and what its action is.
func (v Version) RequestHeader(action string) http.Header {
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(action) + `"`
	switch {
	case v == V11:
		// Some servers look for this very spelling, which Header.Set would change.
		return http.Header{"Content-Type": {v.ContentType()}, "SOAPAction": {quoted}}
	case action == "":
		return http.Header{"Content-Type": {v.ContentType()}}
	}
	return http.Header{"Content-Type": {v.ContentType() + "; action=" + quoted}}
}

// Announced returns the version and the action that the HTTP headers of a request give.
func Announced(header http.Header) (v Version, action string) {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if mediaType == mediaType12 {
		v = V12
	}
	if action = parameters["action"]; action == "" {
		action = strings.Trim(header.Get("SOAPAction"), `" `)
	}
	return v, action
}
