package server

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed openapi.yaml
var openAPISource []byte

func (s *server) openAPI() func(*exchange) error {
	render := sync.OnceValues(func() ([]byte, error) {
		var document struct {
			OpenAPI    string         `json:"openapi"`
			Info       map[string]any `json:"info"`
			Security   any            `json:"security"`
			Paths      any            `json:"paths"`
			Components any            `json:"components"`
		}
		if err := yaml.Unmarshal(openAPISource, &document); err != nil {
			return nil, err
		}
		document.Info["version"] = s.config.Version
		return json.MarshalIndent(document, "", "  ")
	})
	return func(x *exchange) error {
		text, err := render()
		if err == nil {
			x.answer(http.StatusOK, "application/json", text)
		}
		return err
	}
}
