package http

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const defaultConcurrency = 64

// transports keeps connections apart by whom they trust and whether they show the client's certificate.
// The partner's own origin must have a certificate from the private CA, if there is one. Other hosts may
// have one from a public CA too.
type transports map[use]*http.Transport

type use struct{ ownOrigin, withCertificate bool }

func newTransports(files TLS, concurrency int) (transports, error) {
	var private, all *x509.CertPool
	if files.CA != nil {
		if private = x509.NewCertPool(); !private.AppendCertsFromPEM(pemText(files.CA)) {
			return nil, errors.New("tls.ca holds no certificate in PEM form")
		}
		var err error
		if all, err = x509.SystemCertPool(); err != nil {
			all = x509.NewCertPool()
		}
		all.AppendCertsFromPEM(pemText(files.CA))
	}
	var shown []tls.Certificate
	if files.Cert != nil || files.Key != nil {
		pair, err := tls.X509KeyPair(pemText(files.Cert), pemText(files.Key))
		if err != nil {
			return nil, fmt.Errorf("tls.cert and tls.key must be a certificate and its key, in PEM form and not encrypted: %w", err)
		}
		shown = []tls.Certificate{pair}
	}
	transport := func(roots *x509.CertPool, shown []tls.Certificate) *http.Transport {
		return &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			TLSClientConfig:        &tls.Config{RootCAs: roots, Certificates: shown},
			ForceAttemptHTTP2:      true,
			MaxIdleConns:           4 * cmp.Or(concurrency, defaultConcurrency),
			MaxIdleConnsPerHost:    cmp.Or(concurrency, defaultConcurrency),
			IdleConnTimeout:        90 * time.Second,
			TLSHandshakeTimeout:    time.Minute, // a handshake outlives the call that began it
			MaxResponseHeaderBytes: 1 << 20,
		}
	}
	return transports{
		{ownOrigin: true, withCertificate: true}: transport(private, shown),
		{ownOrigin: true}:                        transport(private, nil),
		{withCertificate: true}:                  transport(all, shown),
		{}:                                       transport(all, nil),
	}, nil
}

// pemText drops a byte order mark, which would hide the first block. What is not text comes out empty.
func pemText(data []byte) []byte {
	text, _ := decode(data, "")
	return text
}
