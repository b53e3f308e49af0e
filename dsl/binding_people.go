package dsl

import (
	"strings"

	"github.com/segno/segno/dsl/source"
)

// Person is somebody who may work on tasks.
type Person struct {
	Name string
	Pos  source.Pos
	// Token is as written: SplitEnv finds its ${env.X}.
	Token  string
	Groups []string
}

func readPeople(f *source.File, n *source.Node) (people []*Person) {
	for _, entry := range bindingEntries(f, n, "people", "a person's name to their token and groups") {
		p := &Person{Name: entry.Key.Text, Pos: entry.Key.Pos}
		if strings.TrimSpace(p.Name) == "" {
			f.Errorf(p.Pos, "a person needs a name")
		}
		if entry.Value.Kind != source.Map {
			// What stands here may be the token itself, so the message does not repeat it.
			f.Errorf(p.Pos, "a person must be a map, such as {token: \"${env.ANN_TOKEN}\", groups: [managers]}")
			continue
		}
		f.Fields(entry.Value, "a person", "token", "groups")
		p.Token, p.Groups = readToken(f, p, entry.Value.Get("token")), ReadGroups(f, entry.Value.Get("groups"))
		people = append(people, p)
	}
	return people
}

func readToken(f *source.File, p *Person, n *source.Node) string {
	if n == nil || n.Kind == source.Null || strings.TrimSpace(n.Text) == "" {
		f.Errorf(p.Pos, "the person %q needs a token, as text", shorten(p.Name)).Suggestion = `add token: "${env.NAME}"`
		return ""
	}
	if _, err := SplitEnv(n.Text); err != nil {
		f.Errorf(n.Pos, "%v", err)
	} else if bare := strings.TrimPrefix(n.Text, "$"); envHole.MatchString("${" + bare + "}") {
		f.Errorf(n.Pos, "this text would itself be the token: write ${%s} for the variable's value", bare)
	}
	return n.Text
}

// ReadGroups reads a person's groups: a name or a list of them, which may be absent.
func ReadGroups(f *source.File, n *source.Node) (groups []string) {
	if n == nil || n.Kind == source.Null {
		return nil
	}
	items := []*source.Node{n}
	if n.Kind == source.List {
		items = n.Items
	}
	for _, item := range items {
		if item.Kind == source.Null || item.Text == "" {
			f.Errorf(item.Pos, "groups must be a list of names, as in groups: [managers]")
		}
		groups = append(groups, item.Text)
	}
	return groups
}
