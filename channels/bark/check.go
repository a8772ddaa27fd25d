package bark

import (
	"context"
	"fmt"
	"net/http"
)

// Check implements [channels.Checker]. Only a push shows that Apple still knows the phone.
func (c *channel) Check(ctx context.Context) (string, error) {
	if err := c.ping(ctx); err != nil {
		return "", c.secrets.Scrub(fmt.Errorf("bark: %w", err))
	}
	return "the server replies; only a push can try the device key", nil
}

func (c *channel) ping(ctx context.Context) error {
	resp, err := c.call(ctx, http.MethodGet, "ping", nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	// A proxy in front of the server may pass on pushes alone.
	if resp.StatusCode == http.StatusOK || resp.StatusCode == http.StatusNotFound {
		return nil
	}
	return verdict(resp.StatusCode, "", nil)
}
