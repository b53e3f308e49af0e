package segno

import (
	"errors"
	"net/url"
	"strings"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/soap"
)

// standIn starts the address of a partner whose own is a secret, or is no URL. Its name follows.
const standIn = "urn:segno:partner:"

// endpoints is what a version's endpoint references are made of, and lead to.
type endpoints struct {
	addresses interp.Addresses
	// behind has the soap and mock partners whose address is a stand-in.
	behind map[string]partner.Partner
}

func (c *catalog) addresses(version string) *interp.Addresses {
	if d := c.versions[version]; d != nil {
		return &d.endpoints.addresses
	}
	return nil
}

// locate gives each of a version's partners that has an address the one that instances may see and store.
func (b *binder) locate(d *deployment) {
	addresses, behind := map[string]string{}, map[string]partner.Partner{}
	for name, p := range d.Partners {
		binding, _ := b.bindingOf(d, p)
		if b.config.Partners[name] != nil || binding == nil && p.Operations != nil {
			addresses[name] = standIn + name
			continue
		}
		if binding == nil {
			continue
		}
		address, reachable := standIn+name, false
		switch settings := binding.Settings.(type) {
		case *dsl.HTTPBinding:
			address = publicOr(settings.URL, address)
		case *dsl.SOAPBinding:
			if settings.HTTP.URL == "" {
				continue
			}
			address, reachable = publicOr(settings.HTTP.URL, address), true
		case dsl.MockBinding:
			reachable = true
		}
		if addresses[name] = address; reachable && address == standIn+name {
			// A partner that nothing invokes need not be sound. If it is not, a call at its address is refused.
			behind[name], _ = b.build(binding, d)
		}
	}
	d.endpoints = endpoints{interp.Addresses{Base: b.config.PublicURL, Partners: addresses}, behind}
}

// publicOr returns a binding's URL unless that reads the environment or has credentials: a user, or a query.
func publicOr(written, otherwise string) string {
	if strings.Contains(written, "${") || strings.ContainsAny(written, "@?") {
		return otherwise
	}
	return written
}

// resolve returns who takes a call, and clears its At if that is the taker's own address. A reference may be a
// stranger's, so a stand-in leads a binding only where the URL behind it could.
func (e endpoints) resolve(call *partner.Call, t target, inGo Partners) (partner.Partner, *Fault) {
	if call.Endpoint != nil && call.At == e.addresses.Partners[call.Partner] {
		call.At = ""
	}
	if call.At != "" && t.fixed {
		return nil, expr.Faultf(expr.Rejected, "%s.%s cannot be called at another address: only an http or a soap binding takes at", call.Partner, call.Operation)
	}
	name, isStandIn := strings.CutPrefix(call.At, standIn)
	if call.Endpoint == nil || !isStandIn {
		return t.partner, nil
	}
	var callee partner.Partner
	if e.addresses.Partners[name] == call.At {
		callee = e.behind[name]
		for _, key := range []string{name, name + "." + call.Operation} {
			if inGo[key] != nil {
				callee = inGo[key]
			}
		}
	}
	own, _ := t.partner.(*soap.Partner)
	other, _ := callee.(*soap.Partner)
	switch {
	case own != nil && other != nil:
		if moved, allowed := own.At(other); allowed {
			call.At = ""
			return moved, nil
		}
	case t.anywhere && callee != nil && other == nil:
		call.At = ""
		return callee, nil
	case t.anywhere:
		return t.partner, nil
	}
	return nil, expr.Faultf(expr.Rejected, "%s.%s was not called at the address of the partner %.80s: both need a soap binding, and that address must be in the origin of the first or under its allow",
		call.Partner, call.Operation, name)
}

// CheckPublicURL says what is wrong with a Config.PublicURL, in words that go on from the setting's name.
func CheckPublicURL(text string) error {
	u, err := url.Parse(text)
	if text != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#")) {
		return errors.New("must be http:// or https://, a host and perhaps a path, with no user or query, such as https://flows.example.com")
	}
	return nil
}
