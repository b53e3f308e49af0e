package server

import (
	"errors"
	"net/http"

	"github.com/segno/segno"
	"github.com/segno/segno/server/api"
)

func (s *server) health(x *exchange) error {
	select {
	case <-s.config.Draining:
		return segno.ErrClosed
	default:
	}
	switch err := s.engine.Ready(x.request.Context()); {
	case errors.Is(err, segno.ErrStore):
		// The engine has logged it once, which is enough for a route that anybody may ask.
		return unavailable("the store is failing")
	case err != nil:
		return err
	}
	return x.json(http.StatusOK, api.Health{Status: "ready"})
}
