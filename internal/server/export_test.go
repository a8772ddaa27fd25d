package server

import (
	"context"
	"io"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/rest"
)

// NewListed returns [Run] for one server, and a function that lists its routes once it is ready.
func NewListed() (run func(context.Context, configs.Sources, string, io.Writer) error, routes func() []rest.Route) {
	s := new(server)
	return s.run, s.routes
}
