// Package operations tests what an operator relies on: export and import, metrics,
// the log file and the API's description.
package operations

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"mime/multipart"
	"testing"

	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
)

const (
	operatorKey = "operator-key-0123456789abcdef"
	viewerKey   = "viewer-key-0123456789abcdef"
	agentKey    = "agent-key-0123456789abcdef"
)

func TestMain(m *testing.M) { harness.MainWithOwnBinary(m) }

// withKeys gives a home a key for each role, and has it use the operator's.
func withKeys(h *harness.Home) *harness.Home {
	h.Key = operatorKey
	h.Env = append(h.Env, "ASKBRIDGE_API_KEY="+operatorKey, "ASKBRIDGE_VIEWER_KEY="+viewerKey, "ASKBRIDGE_AGENT_KEY="+agentKey)
	return h
}

func bearer(key string) []string { return []string{"Authorization", "Bearer " + key} }

// hookKeys returns the keys of a channel that posts to the receiver.
func hookKeys(receiver *webhooktest.Receiver) string {
	return fmt.Sprintf(`{"type": "webhook", "url": %q, "secret": %q}`, receiver.URL, webhooktest.Secret)
}

// event waits for a receiver to take one of a wait's events.
func event(receiver *webhooktest.Receiver, id, name string) webhooktest.Request {
	return receiver.Wait(func(r webhooktest.Request) bool { return r.Event == name && r.Data["id"] == id })
}

// imageAnswer returns a multipart answer with a picture, and the header that goes with it.
func imageAnswer(t *testing.T) (body string, header []string) {
	var data bytes.Buffer
	form := multipart.NewWriter(&data)
	harness.Must(t, form.WriteField("message", "Like this, 像这样"))
	file, err := form.CreateFormFile("images", "sketch.png")
	harness.Must(t, err)
	harness.Must(t, png.Encode(file, image.NewGray(image.Rect(0, 0, 40, 30))))
	harness.Must(t, form.Close())
	return data.String(), []string{"Content-Type", form.FormDataContentType()}
}

// awaitDelivered returns once every channel has caught up.
func awaitDelivered(h *harness.Home) {
	harness.Eventually(h.T, "the channels to catch up", func() bool {
		channels, err := h.Client().Channels(h.T.Context())
		queued := 0
		for _, c := range channels {
			queued += c.Queued
		}
		return err == nil && queued == 0
	})
}
