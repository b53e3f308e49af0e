package segno

import (
	"errors"
	"net/url"
	"strings"
)

// CheckPublicURL says what is wrong with a Config.PublicURL, in words that go on from the setting's name.
func CheckPublicURL(text string) error {
	u, err := url.Parse(text)
	if text != "" && (err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#")) {
		return errors.New("must be http:// or https://, a host and perhaps a path, with no user or query, such as https://flows.example.com")
	}
	return nil
}
