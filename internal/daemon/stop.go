package daemon

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/web/client"
)

const stopPatience = 15 * time.Second

// Stop has a server shut down, and returns once it has let go of its port and its
// store. Withdrawing its address is the last thing that a server does.
func Stop(ctx context.Context, c *client.Client, dataDir string) error {
	if err := c.Do(ctx, http.MethodPost, "/api/server/stop", nil, nil); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, stopPatience, fmt.Errorf("the server has not stopped after %s; see its log", stopPatience))
	defer cancel()
	for {
		if _, err := Probe(ctx, c.URL); err != nil && announced(dataDir).URL != c.URL {
			return context.Cause(ctx)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollEvery):
		}
	}
}
