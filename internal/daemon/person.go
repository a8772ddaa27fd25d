package daemon

import (
	"context"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

// Person returns who works on this machine: the person whose key its commands use, or else the owner of its
// agents' key, whose switch its hooks follow. It is empty if neither has one. A key that is refused names nobody.
func (s Server) Person(ctx context.Context, cfg *configs.Config) string {
	for _, c := range []*client.Client{s.Operator(cfg), s.Asker(cfg, "cli")} {
		if away, _ := c.AwayOf(ctx, ""); away.Person != "" {
			return away.Person
		}
	}
	return ""
}
