package server

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/server/api"
)

// query has a request's parameters. One that is empty counts as absent.
type query map[string]string

// dataParameter may be followed by a dotted path.
const dataParameter = "data"

func badRequest(format string, args ...any) error {
	return failf(http.StatusBadRequest, api.BadRequest, format, args...)
}

// parseQuery refuses what it would have to ignore: a misspelt filter must not select everything.
func parseQuery(raw string, known []string) (query, error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return nil, badRequest("the query cannot be read: %v", err)
	}
	q := query{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch isPath := strings.HasPrefix(name, dataParameter+".") && slices.Contains(known, dataParameter); {
		case !isPath && !slices.Contains(known, name):
			return nil, badRequest("there is no parameter %.100q; this route takes %s", name, cmp.Or(strings.Join(known, ", "), "none"))
		case len(values[name]) > 1:
			return nil, badRequest("the parameter %.100s is given more than once", name)
		}
		q[name] = values.Get(name)
	}
	return q, nil
}

func (q query) invalid(name, expected string) error {
	return badRequest("%s must be %s, not %.100q", name, expected, q[name])
}

func (q query) wait(otherwise time.Duration) (time.Duration, error) {
	if q["wait"] == "" {
		return otherwise, nil
	}
	duration, err := expr.ParseDuration(q["wait"])
	now := time.Now()
	wait := duration.After(now, time.UTC).Sub(now)
	if err != nil || wait < 0 {
		return 0, q.invalid("wait", "a duration such as 30s or 500ms")
	}
	return wait, nil
}

// time is zero if it is absent.
func (q query) time(name string) (time.Time, error) {
	if q[name] == "" {
		return time.Time{}, nil
	}
	t, err := expr.AsTime(q[name], time.UTC)
	if err != nil {
		return t, q.invalid(name, "a time such as 2030-01-31 or 2030-01-31T09:00:00Z")
	}
	return t, nil
}

// page returns the size of a page, and the number after which it starts. That is -1 for the first, and otherwise at least lowest.
func (q query) page(lowest int64) (limit int, after int64, err error) {
	if limit, err = q.limit(); err != nil {
		return 0, 0, err
	}
	after = -1
	if text := q["after"]; text != "" {
		if after, err = strconv.ParseInt(text, 10, 64); err != nil || after < lowest || strconv.FormatInt(after, 10) != text {
			return 0, 0, q.invalid("after", "the next of the page before")
		}
	}
	return limit, after, nil
}

func (q query) limit() (int, error) {
	limit, err := strconv.Atoi(cmp.Or(q["limit"], strconv.Itoa(api.DefaultLimit)))
	if err != nil || limit < 1 {
		return 0, q.invalid("limit", "a whole number from 1")
	}
	return min(limit, api.MaxLimit), nil
}

func choice[T ~string](q query, name string, choices []T) (T, error) {
	if chosen := T(q[name]); chosen == "" || slices.Contains(choices, chosen) {
		return chosen, nil
	}
	var names []string
	for _, c := range choices {
		names = append(names, string(c))
	}
	return "", q.invalid(name, "one of "+strings.Join(names, ", "))
}
