package server

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/server/api"
)

// soapQuery also takes ?WSDL, which is how some toolkits write it.
func soapQuery(r *http.Request, known ...string) (query, error) {
	parameters := strings.Split(r.URL.RawQuery, "&")
	for i, parameter := range parameters {
		if strings.EqualFold(parameter, "wsdl") {
			parameters[i] = "wsdl"
		}
	}
	return parseQuery(strings.Join(parameters, "&"), known)
}

// wsdl answers with a service's WSDL, or with a file that it imports.
func (s *server) wsdl(x *exchange) error {
	q, err := soapQuery(x.request, "wsdl", "instance")
	if err != nil {
		return err
	}
	number, err := strconv.Atoi(cmp.Or(q["wsdl"], "0"))
	if err != nil {
		return q.invalid("wsdl", "empty, or the number of an imported file")
	}
	return s.findService(x, func(p *segno.Process, service *dsl.Service) (bool, error) {
		if _, asked := q["wsdl"]; !asked {
			return false, badRequest("a SOAP request is sent by POST; add ?wsdl for the service's description")
		}
		endpoint := s.base(x.request) + service.Path
		address := endpoint
		if q["instance"] != "" {
			address += "?instance=" + url.QueryEscape(q["instance"])
		}
		publication, err := p.Imports.Publish(service.PortType, service.Name, address, endpoint+"?wsdl=")
		if err != nil {
			return false, undescribed(err)
		}
		file := publication.File(number)
		if file == nil {
			return false, failf(http.StatusNotFound, api.NotFound, "the service's WSDL imports no file %d", number)
		}
		x.answer(http.StatusOK, "text/xml; charset=utf-8", file)
		return true, nil
	})
}

// base is where the client of a request reaches the server.
func (s *server) base(r *http.Request) string {
	if s.config.PublicURL != "" {
		return strings.TrimRight(s.config.PublicURL, "/")
	}
	base := url.URL{Scheme: "http", Host: r.Host}
	if r.TLS != nil {
		base.Scheme = "https"
	}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && r.Host == "" { // HTTP/1.0
		base.Host = local.String()
	}
	return base.String()
}
