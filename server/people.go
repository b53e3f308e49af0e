package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno"
	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/partner/secret"
)

// People are those who may work on tasks. They are known by the digests of their tokens. The zero People has nobody.
type People struct{ accounts []account }

type account struct {
	person segno.Person
	digest [sha256.Size]byte
}

// NewPeople reads the tokens of some people. Each must differ from every other's and from the server's own.
// A person may be listed again, in just the same way. The error is a source.Errors, and has no token in it.
func NewPeople(list []*dsl.Person, getenv func(string) (string, bool), serverTokens ...string) (People, error) {
	var people People
	var mistakes source.Errors
	byToken, byName := map[string]*dsl.Person{}, map[string]*dsl.Person{}
	for _, p := range list {
		token, err := bindings.Expand(p.Token, secret.Lookup(getenv))
		token = strings.TrimSpace(token)
		var problem string
		switch holder, namesake := byToken[token], byName[p.Name]; {
		case err != nil:
			problem = fmt.Sprintf("the token of %s: %v", p.Name, err)
		case token == "" || strings.ContainsFunc(token, unicode.IsControl):
			problem = fmt.Sprintf("the token of %s is empty, or has a character that no header can carry", p.Name)
		case slices.Contains(serverTokens, token):
			problem = fmt.Sprintf("the token of %s is the same as SEGNO_TOKEN or SEGNO_SEND_TOKEN; give each a secret of its own", p.Name)
		case namesake != nil && (holder != namesake || !sameGroups(p, namesake)):
			problem = fmt.Sprintf("%s is also at %s, with another token or other groups", p.Name, namesake.Pos)
		case namesake != nil:
		case holder != nil:
			problem = fmt.Sprintf("the token of %s is the same as that of %s; give each a secret of their own", p.Name, holder.Name)
		default:
			byToken[token], byName[p.Name] = p, p
			people.accounts = append(people.accounts, account{segno.Person{Name: p.Name, Groups: p.Groups}, sha256.Sum256([]byte(token))})
		}
		if problem != "" {
			mistakes = append(mistakes, &source.Error{Pos: p.Pos, Message: problem})
		}
	}
	if mistakes != nil {
		return People{}, mistakes
	}
	return people, nil
}

func sameGroups(a, b *dsl.Person) bool {
	return slices.Equal(slices.Sorted(slices.Values(a.Groups)), slices.Sorted(slices.Values(b.Groups)))
}

// None reports whether there is nobody.
func (p People) None() bool { return len(p.accounts) == 0 }

// holder returns the person whose token this is, or nil. It compares with all, so that its time tells nothing.
func (p People) holder(token string) *segno.Person {
	digest, found := sha256.Sum256([]byte(token)), -1
	for i := range p.accounts {
		found = subtle.ConstantTimeSelect(subtle.ConstantTimeCompare(digest[:], p.accounts[i].digest[:]), i, found)
	}
	if found < 0 {
		return nil
	}
	return &p.accounts[found].person
}
