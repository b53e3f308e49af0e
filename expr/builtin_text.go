package expr

import (
	"strings"
	"unicode/utf8"
)

var textBuiltins = map[string]builtin{
	"trim": {"s?s", func(_ *evaluation, args []Value) (Value, error) {
		if len(args) == 1 {
			return strings.TrimSpace(args[0].(string)), nil
		}
		return strings.Trim(args[0].(string), args[1].(string)), nil
	}},
	"trimPrefix":  ofTwoTexts("s?s", strings.TrimPrefix),
	"trimSuffix":  ofTwoTexts("s?s", strings.TrimSuffix),
	"hasPrefix":   ofTwoTexts("ss", strings.HasPrefix),
	"hasSuffix":   ofTwoTexts("ss", strings.HasSuffix),
	"indexOf":     ofTwoTexts("ss", inCharacters(strings.Index)),
	"lastIndexOf": ofTwoTexts("ss", inCharacters(strings.LastIndex)),
	"upper":       recase(strings.ToUpper),
	"lower":       recase(strings.ToLower),
	"split":       splitter(strings.SplitN),
	"splitAfter":  splitter(strings.SplitAfterN),
	"replace":     {"sss?i", replaceText},
	"repeat":      {"si", repeatText},
	"join":        {"l?s", joinTexts},
}

func ofTwoTexts[T any](signature string, apply func(a, b string) T) builtin {
	return builtin{signature, func(_ *evaluation, args []Value) (Value, error) {
		return apply(args[0].(string), optional(args, 1, " ")), nil
	}}
}

// inCharacters makes an index agree with len and with slices.
func inCharacters(index func(text, part string) int) func(text, part string) int {
	return func(text, part string) int {
		i := index(text, part)
		if i < 0 {
			return i
		}
		return utf8.RuneCountInString(text[:i])
	}
}

func recase(apply func(string) string) builtin {
	return builtin{"s", func(e *evaluation, args []Value) (Value, error) {
		if err := e.reserveText(len(args[0].(string))); err != nil {
			return nil, err
		}
		return apply(args[0].(string)), nil
	}}
}

// occurrences counts part in text, up to limit if that is not negative.
func occurrences(text, part string, limit int) int {
	n := strings.Count(text, part)
	if limit >= 0 {
		return min(n, limit)
	}
	return n
}

func splitter(split func(text, separator string, limit int) []string) builtin {
	return builtin{"ss?i", func(e *evaluation, args []Value) (Value, error) {
		text, separator, limit := args[0].(string), args[1].(string), optional(args, 2, -1)
		most := occurrences(text, separator, limit) + 1
		if err := e.reserveList(most); err != nil {
			return nil, err
		}
		parts := split(text, separator, min(limit, most))
		list := make([]any, len(parts))
		for i, part := range parts {
			list[i] = part
		}
		return list, nil
	}}
}

func replaceText(e *evaluation, args []Value) (Value, error) {
	text, old, replacement, limit := args[0].(string), args[1].(string), args[2].(string), optional(args, 3, -1)
	length := int64(len(text)) + int64(occurrences(text, old, limit))*int64(len(replacement)-len(old))
	if err := e.reserveText(int(min(length, maxTextBytes+1))); err != nil {
		return nil, err
	}
	return strings.Replace(text, old, replacement, limit), nil
}

func repeatText(e *evaluation, args []Value) (Value, error) {
	text, count := args[0].(string), args[1].(int)
	switch {
	case count < 0:
		return nil, needs("repeat", "a count that is not negative", count)
	case text != "" && count > maxTextBytes/len(text):
		return nil, errLongText
	}
	if err := e.reserveText(len(text) * count); err != nil {
		return nil, err
	}
	return strings.Repeat(text, count), nil
}

func joinTexts(e *evaluation, args []Value) (_ Value, err error) {
	items, separator := args[0].([]any), optional(args, 1, "")
	if err := e.spend(len(items), itemCost); err != nil {
		return nil, err
	}
	parts, length := make([]string, len(items)), 0
	for i, item := range items {
		switch item.(type) {
		case nil, []any, map[string]any:
			return nil, needs("join", "items that are text or numbers", item)
		}
		if parts[i], err = e.text(item); err != nil {
			return nil, err
		}
		if length += len(parts[i]) + min(i, 1)*len(separator); length > maxTextBytes {
			return nil, errLongText
		}
	}
	if err := e.reserveText(length); err != nil {
		return nil, err
	}
	return strings.Join(parts, separator), nil
}
