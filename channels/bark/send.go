package bark

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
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
		p.DeviceKey = c.server.deviceKey
		return p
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

// Check implements [channels.Checker]. Only a push shows that Apple still knows the phone.
func (c *channel) Check(ctx context.Context) (string, error) {
	r, err := c.call(ctx, http.MethodGet, "ping", nil)
	// A proxy in front of the server may pass on pushes alone.
	if r.Status == http.StatusOK || r.Status == http.StatusNotFound {
		return "the server replies; only a push can try the device key", nil
	}
	return "", c.secrets.Scrub(fmt.Errorf("bark: %w", cmp.Or(err, classify(channels.Response{Status: r.Status}))))
}

// call makes a request of one of the server's routes. Its error may hold secrets.
func (c *channel) call(ctx context.Context, method, route string, body []byte) (channels.Response, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	if login := c.server.username + ":" + c.server.password; login != ":" {
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login)))
	}
	r, err := channels.Send(ctx, c.client, method, c.server.base+route, header, body, maxReply)
	if err != nil && !errors.Is(err, channels.ErrTooLarge) {
		return r, fmt.Errorf("cannot reach the server; check url, the network and any proxy: %w", err)
	}
	return r, nil
}

// classify turns the server's reply into nil, or an error that says whether to try again.
func classify(r channels.Response) error {
	var reply struct {
		Code    int
		Message string
	}
	_ = json.Unmarshal(r.Body, &reply) // a proxy's page leaves it empty
	status := r.Status
	reason, fromAPNs := strings.CutPrefix(reply.Message, "push failed: ")
	notBark := fmt.Errorf("url does not lead to a Bark server (HTTP %d); set it to the server's final address", status)

	switch {
	case status == http.StatusOK && reply.Code == http.StatusOK:
		return nil
	case r.Pause > 0 && status >= http.StatusBadRequest:
		return &bridge.ThrottledError{After: r.Pause, Err: fmt.Errorf("the server asks for a pause (HTTP %d)", status)}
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
