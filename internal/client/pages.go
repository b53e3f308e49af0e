package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

// Span is a stretch of a list: up to Limit items (0: all) after the one with the id After.
type Span struct {
	After string
	Limit int
}

// List is the items of as many pages as it took.
type List[T any] struct {
	Items []T
	// Next is the After of what follows, if anything does.
	Next string

	name string
	raw  []json.RawMessage
}

// JSON writes the list as the API would write it on one page.
func (l List[T]) JSON() []byte {
	page := []byte(`{"` + l.name + `":[`)
	for i, item := range l.raw {
		if i > 0 {
			page = append(page, ',')
		}
		page = append(page, item...)
	}
	page = append(page, ']')
	if l.Next != "" {
		page = append(append(page, `,"next":`...), expr.JSON(l.Next)...)
	}
	return append(page, '}')
}

// Selection selects instances. A field that is empty selects all.
type Selection struct{ Process, Status, Key, Fault, Parent string }

func (s Selection) query() url.Values {
	return url.Values{"process": {s.Process}, "status": {s.Status}, "key": {s.Key}, "fault": {s.Fault}, "parent": {s.Parent}}
}

// Instances lists instances.
func (c *Client) Instances(ctx context.Context, s Selection, span Span) (List[api.Summary], error) {
	return list[api.Summary](ctx, c, "instances", s.query(), span, "instances")
}

// Messages lists messages. A filter that is empty selects all.
func (c *Client) Messages(ctx context.Context, process, fate string, span Span) (List[api.Message], error) {
	return list[api.Message](ctx, c, "messages", url.Values{"process": {process}, "fate": {fate}}, span, "messages")
}

// History returns all of an instance's history.
func (c *Client) History(ctx context.Context, id string) (List[api.Entry], error) {
	return list[api.Entry](ctx, c, "entries", url.Values{}, Span{}, "instances", id, "history")
}

func list[T any](ctx context.Context, c *Client, name string, query url.Values, span Span, path ...string) (List[T], error) {
	l := List[T]{name: name, Next: span.After}
	for {
		size := api.MaxLimit
		if span.Limit > 0 {
			size = min(size, span.Limit-len(l.Items))
		}
		query.Set("limit", strconv.Itoa(size))
		query.Set("after", l.Next)
		page, err := ask[map[string]json.RawMessage](ctx, c, request{method: http.MethodGet, path: path, query: query})
		if err != nil {
			return l, err
		}
		if !l.add(page.Value) {
			return l, c.foreign("its answer is no page of " + name)
		}
		if l.Next == "" || span.Limit > 0 && len(l.Items) >= span.Limit {
			return l, nil
		}
	}
}

// add reports whether the page is one that leads on.
func (l *List[T]) add(page map[string]json.RawMessage) bool {
	var items []T
	var raw []json.RawMessage
	var next string
	if json.Unmarshal(page[l.name], &items) != nil || json.Unmarshal(page[l.name], &raw) != nil ||
		page["next"] != nil && (json.Unmarshal(page["next"], &next) != nil || next == l.Next) {
		return false
	}
	l.Items, l.raw, l.Next = append(l.Items, items...), append(l.raw, raw...), next
	return true
}
