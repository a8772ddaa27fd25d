package bark

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	maxReply = 64 << 10
	// busyPause follows a refusal for sending too fast that names no pause of its own.
	busyPause = 10 * time.Second
	// methodPause keeps under the five replies of 405 in five minutes at which the public server bans.
	methodPause = 2 * time.Minute
)

// request returns the body that the server takes.
func (c *channel) request(p push) any {
	if c.cipher == nil {
		return struct {
			DeviceKey string `json:"device_key"`
			push
		}{c.server.deviceKey, p}
	}
	// The id is outside as well, for APNs to replace by.
	iv := c.cipher.newIV()
	return struct {
		DeviceKey  string `json:"device_key"`
		ID         string `json:"id"`
		IV         string `json:"iv,omitempty"`
		Ciphertext string `json:"ciphertext"`
	}{c.server.deviceKey, p.ID, iv, c.cipher.encrypt(marshal(p), iv)}
}

// send hands p to the server. Its error may hold secrets.
func (c *channel) send(ctx context.Context, p push) error {
	resp, err := c.call(ctx, http.MethodPost, "push", marshal(c.request(p)))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err != nil {
		return fmt.Errorf("read the server's reply: %w", err)
	}
	return verdict(resp.StatusCode, resp.Header.Get("Retry-After"), body)
}

// call makes a request of one of the server's routes.
func (c *channel) call(ctx context.Context, method, route string, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.server.base+route, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.server.username != "" || c.server.password != "" {
		req.SetBasicAuth(c.server.username, c.server.password)
	}
	resp, err := c.client.Do(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the server; check url, the network and any proxy: %w", err)
	}
	return resp, nil
}

// verdict turns the server's reply into nil, or an error that says whether to try again.
func verdict(status int, retryAfter string, body []byte) error {
	var reply struct {
		Code    int
		Message string
	}
	_ = json.Unmarshal(body, &reply) // a proxy's page leaves it empty
	pause, asked := channels.RetryAfter(retryAfter, time.Now())
	reason, fromAPNs := strings.CutPrefix(reply.Message, "push failed: ")
	notBark := fmt.Errorf("url does not lead to a Bark server (HTTP %d); set it to the server's final address", status)

	switch {
	case status == http.StatusOK && reply.Code == http.StatusOK:
		return nil
	case asked && status >= http.StatusBadRequest:
		return &bridge.ThrottledError{After: pause, Err: fmt.Errorf("the server asks for a pause (HTTP %d)", status)}
	case status == http.StatusTooManyRequests || reason == "TooManyRequests":
		return &bridge.ThrottledError{After: busyPause, Err: errors.New("too many pushes; pausing")}
	case fromAPNs:
		return apnsRefusal(reason)
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return fmt.Errorf("the server is failing (HTTP %d) %s", status, reply.Message)
	case status == http.StatusMethodNotAllowed:
		return &bridge.ThrottledError{After: methodPause, Err: notBark}
	case status == http.StatusTeapot || status == http.StatusUnauthorized:
		return permanent("the server refuses the login; check username and password")
	case status == http.StatusForbidden:
		return permanent("the server refuses this machine (HTTP 403); check the login, or whether its address is banned")
	case strings.HasPrefix(reply.Message, "failed to get device token"):
		return permanent("the server does not know the device key; copy it again from the Bark app, and check that url is the server shown there")
	case status == http.StatusBadRequest:
		return permanent("the server refuses the push; check url and device_key: %s", reply.Message)
	default:
		return &bridge.PermanentError{Err: notBark}
	}
}

// apnsRefusal reads Apple's reason, since the server reports the lasting ones with a 500 too.
func apnsRefusal(reason string) error {
	switch reason {
	case "BadDeviceToken", "Unregistered", "ExpiredToken", "DeviceTokenNotForTopic":
		return permanent("Apple no longer knows this phone (%s); open the Bark app, and copy its key again", reason)
	case "PayloadTooLarge":
		return permanent("Apple finds the push too large; shorten icon, group or public_url")
	case "BadCollapseId", "BadTopic", "TopicDisallowed", "BadCertificate", "InvalidProviderToken", "Forbidden":
		return permanent("Apple refuses the Bark server's request (%s); update the server", reason)
	default:
		return fmt.Errorf("the server could not hand the push to Apple: %s", reason)
	}
}

func permanent(format string, args ...any) error {
	return &bridge.PermanentError{Err: fmt.Errorf(format, args...)}
}
