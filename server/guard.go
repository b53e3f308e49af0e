package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/segno/segno/server/api"
)

// access is who may use a route. An operator has every level, and a sender those up to senders.
type access uint8

const (
	// signers are known by their signature, whatever their Host, Origin or token.
	signers access = iota
	anybody
	senders
	// workers are operators and people. A person is granted no more than anybody, so gets in nowhere else.
	workers
	operators
)

var crossOrigin http.CrossOriginProtection

// guard refuses a request that a web page may have made, or that lacks the token for a route.
func (s *server) guard(x *exchange, needed access) error {
	if needed == signers {
		return nil
	}
	r := x.request
	if s.config.Loopback {
		if err := checkLocal(r, s.config.PublicURL); err != nil {
			return err
		}
	}
	token, bearer := credentials(r)
	people := s.config.People()
	x.granted, x.person = s.grant(token, needed == workers || !people.None()), people.holder(token)
	if x.person != nil {
		x.granted = anybody
	}
	switch {
	case x.person != nil && needed == workers:
	case x.person != nil && needed > anybody:
		return forbidden("a person's token may only work on that person's tasks")
	case x.granted == anybody && needed > anybody && token == "":
		return x.challenge("a token is required, as a bearer token or as the password of HTTP Basic")
	case x.granted == anybody && needed > anybody:
		return x.challenge("the token is wrong")
	case x.granted < needed:
		return forbidden("this token may only send messages")
	}
	// A browser adds a remembered Basic password to any page's request, but never a bearer token.
	if !s.config.Loopback && !bearer && crossOrigin.Check(r) != nil {
		return forbidden("a page of another origin may not change anything here")
	}
	return nil
}

func (x *exchange) challenge(message string) error {
	x.Header().Add("WWW-Authenticate", `Bearer realm="segno"`)
	// The browser would put its own dialog over the monitor's.
	if x.request.Header.Get("X-Requested-With") != "monitor" {
		x.Header().Add("WWW-Authenticate", `Basic realm="segno", charset="UTF-8"`)
	}
	return failf(http.StatusUnauthorized, api.Unauthorized, "%s", message)
}

func credentials(r *http.Request) (token string, bearer bool) {
	if _, password, ok := r.BasicAuth(); ok {
		return password, false
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimLeft(token, " "), true
	}
	return "", false
}

// grant says what a token admits to. If it may be meant as a person's, then one that is unknown admits to nothing
// even where none is needed: to mistype a token or to have it withdrawn must not make its holder an operator.
func (s *server) grant(token string, mayBePersonal bool) access {
	operator, sender := sameToken(token, s.config.Token), sameToken(token, s.config.SendToken)
	switch {
	case operator:
		return operators
	case sender:
		return senders
	case s.config.Token == "" && s.config.Loopback && (token == "" || !mayBePersonal):
		return operators
	}
	return anybody
}

// sameToken compares digests, so that its time does not tell the token's length either.
func sameToken(given, token string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && token != ""
}

// checkLocal refuses what a foreign web page can make a browser send to a loopback address. A page at
// the public URL is the server's own, come through its proxy.
func checkLocal(r *http.Request, publicURL string) error {
	// A name that an attacker has pointed at 127.0.0.1 is still the Host. The port may be a tunnel's, and only HTTP/1.0 has no Host.
	host := url.URL{Host: r.Host}
	if r.Host != "" && !isLoopback(host.Hostname()) {
		return forbidden("the Host %.100q is foreign: this server answers only to localhost and loopback addresses", r.Host)
	}
	for _, text := range r.Header.Values("Origin") {
		if public, err := url.Parse(publicURL); err == nil && public.Host != "" && strings.EqualFold(text, public.Scheme+"://"+public.Host) {
			continue
		}
		origin, err := url.Parse(text)
		if err != nil || text != "http://"+origin.Host && text != "https://"+origin.Host || !isLoopback(origin.Hostname()) || origin.Port() != host.Port() {
			return forbidden("the Origin %.100q is foreign: web pages may not use this server", text)
		}
	}
	// Images and scripts are fetched with no Origin. Following a link here is harmless, as the page cannot see the result.
	link := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate" && r.Header.Get("Sec-Fetch-Dest") == "document"
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "none" && site != "same-origin" && !link {
		return forbidden("the request comes from a page of another origin: web pages may not use this server")
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

func forbidden(format string, args ...any) error {
	return failf(http.StatusForbidden, api.Forbidden, format, args...)
}
