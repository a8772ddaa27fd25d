package remote

import (
	"context"
	"net/http"
	"net/url"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// Start finds the server, and starts it if need be.
func (b *Backend) Start(ctx context.Context) error {
	_, err := b.Connect(ctx)
	return err
}

// Away reports whether people have said that they are away from the desk. It starts no server.
func (b *Backend) Away(ctx context.Context) (away bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, reachPatience)
	defer cancel()
	err = b.try(ctx, false, func(c *client.Client) (err error) {
		away, err = c.Away(ctx)
		return err
	})
	return away, translate(err)
}

// CloseAtDesk is [bridge.Service.CloseAtDesk].
func (b *Backend) CloseAtDesk(ctx context.Context, id string, outcome bridge.DeskOutcome) error {
	path := "/api/waits/" + url.PathEscape(id) + "/cancel?atDesk=" + string(outcome)
	return b.retry(ctx, func(c *client.Client) error { return c.Do(ctx, http.MethodPost, path, nil, nil) })
}
