package http

import (
	"net/url"
	"testing"
)

func TestLocate(t *testing.T) {
	p := dial(t, Config{URL: "https://pay.example/v1", Allow: []Prefix{
		{URL: "https://shop.example/hooks"}, {URL: "https://shop.example/hooks/own/", Credentials: true}, {URL: "http://mail.example:8080"},
	}})
	for written, want := range map[string]string{
		"HTTPS://PAY.example:443/v2/../x?a=b c#d":  "https://pay.example/x?a=b%20c with credentials",
		"https://pay.example":                      "https://pay.example/ with credentials",
		"https://shop.example/hooks":               "https://shop.example/hooks",
		"https://shop.example/%68ooks/a%2Fb é/":    "https://shop.example/%68ooks/a%2Fb%20%C3%A9/",
		"https://shop.example/x/../hooks/./a/b/..": "https://shop.example/hooks/a/",
		"https://shop.example/hooks/a..b/..c":      "https://shop.example/hooks/a..b/..c",
		"https://shop.example/hooks/own/1":         "https://shop.example/hooks/own/1 with credentials",
		"https://shop.example/hooks/own/../1":      "https://shop.example/hooks/1",
		"https://\u017fhop.example/hooks":          "https://shop.example/hooks",
		"http://mail.example:8080//a":              "http://mail.example:8080//a",

		"http://pay.example/v1":                          "",
		"https://pay.example:444/v1":                     "",
		"https://pay.example.other.example/v1":           "",
		"https://pay.example@other.example/":             "",
		"https://ann@pay.example/":                       "",
		"https://other.example#@pay.example":             "",
		"https:pay.example":                              "",
		"//pay.example/v1":                               "",
		"http://mail.example/":                           "",
		"https://shop.example/":                          "",
		"https://shop.example/hooksmith":                 "",
		"https://shop.example/HOOKS":                     "",
		"https://shop.example//hooks":                    "",
		"https://shop.example/hooks%2Fa":                 "",
		"https://shop.example/hooks/..":                  "",
		"https://shop.example/hooks/%2e%2E/admin":        "",
		"https://shop.example/hooks/..%2Fadmin":          "",
		"https://shop.example/hooks/a%2F..%2F..%2Fadmin": "",
		"https://shop.example/hooks/%252e%252e/admin":    "",
		"https://shop.example/hooks/..;/admin":           "",
		`https://shop.example/hooks/..\admin`:            "",
	} {
		u, err := url.Parse(written)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if judged, to := p.locate(u); to != nil {
			if got = judged.String(); to.credentials {
				got += " with credentials"
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
