package expr

import (
	"strings"
	"testing"
)

func TestSizeIsNeverMoreThanTheTextThatGaveTheValue(t *testing.T) {
	texts := []string{
		`[]`, `{}`, `[1]`, `[[],{}]`, `{"a":1}`, `{"":{"b":[true,false,null]},"c":"é\n"}`, "1." + strings.Repeat("0", 500),
		`<a/>`, `<a b=""><?c?><?c d?><!----><![CDATA[<<<<<<]]>></a>`, `<p:a xmlns:p="u" xmlns="v"><p:b/><c xmlns="" xml:lang="x"/></p:a>`,
	}
	for _, digits := range []string{"0", "1", "-1", "10", "15", "-1500", "1.5", "10.50", "0.0", "-0.010", "9223372036854775808"} {
		for _, exponent := range []string{"", "e0", "e1", "e3", "e9", "e18", "e64", "e65", "e99", "e999", "e-1", "e-3", "e-9", "e-64", "e-99"} {
			texts = append(texts, digits+exponent)
		}
	}
	for _, text := range texts {
		v, err := ParseData([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if size, ok := Size(v, len(text)); !ok || size < len(text)/5 {
			t.Errorf("%s has the size %d, %v", text, size, ok)
		}
	}
	padded, _ := ParseNumber("1e60")
	if size, _ := printedSize(padded, 100); size != len(JSON(padded)) {
		t.Errorf("1e60 is said to print in %d bytes", size)
	}
}
