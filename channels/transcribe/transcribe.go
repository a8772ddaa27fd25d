// Package transcribe turns speech into text, through any service with OpenAI's audio transcription API.
package transcribe

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for silence
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/channels"
)

// maxResponse bounds a reply. Hours of speech are far smaller.
const maxResponse = 1 << 20

// silence is a second of it in Ogg Opus, the format of Telegram's voice notes.
//
//go:embed silence.ogg
var silence []byte

// Client calls one service.
type Client struct {
	endpoint, model, key string
	http                 *http.Client
}

// New returns a client. address is the endpoint itself, or a base that ends in /v1. key may be empty.
func New(address, model, key string) *Client {
	if u, ok := channels.WebURL(address); ok && path.Base(u.Path) == "v1" {
		address = u.JoinPath("audio", "transcriptions").String()
	}
	client, _ := channels.Spec{}.HTTPClient() // Only a proxy setting can be refused.
	return &Client{endpoint: address, model: model, key: key, http: client}
}

// Text returns the words in a recording, on one line. It is empty if there were none. An error holds no secret.
func (c *Client) Text(ctx context.Context, name string, audio io.Reader) (string, error) {
	// OpenAI tells the format by the extension, and needs no more of the name.
	file := channels.FormFile{Field: "file", Name: "voice" + strings.ToLower(path.Ext(name)), Content: audio}
	contentType, body, _ := channels.Multipart(url.Values{"model": {c.model}, "response_format": {"json"}}, file)
	header := http.Header{"Content-Type": {contentType}}
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	r, err := channels.Stream(ctx, c.http, http.MethodPost, c.endpoint, header, body, -1, maxResponse)
	text := gjson.GetBytes(r.Body, "text")
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "", errors.New("the transcription service did not answer in time; check that it is running, or choose a smaller model")
	case err != nil:
		return "", fmt.Errorf("cannot reach the transcription service: %w; check that it is running, and url under [transcribe]", channels.Secrets{c.key}.Scrub(err))
	case r.Status != http.StatusOK || text.Type != gjson.String:
		return "", c.refusal(r)
	}
	// whisper.cpp starts each segment with a blank and ends it with a line break, and names a silence.
	return strings.Join(strings.Fields(strings.ReplaceAll(text.Str, "[BLANK_AUDIO]", "")), " "), nil
}

// Check has the service read a voice note of silence. That tries the address, the key, the model and the format.
func (c *Client) Check(ctx context.Context) error {
	_, err := c.Text(ctx, "silence.ogg", bytes.NewReader(silence))
	return err
}

// refusal explains a reply that has no text. An older whisper.cpp gives its errors with status 200.
func (c *Client) refusal(r channels.Response) error {
	reason := cmp.Or(gjson.GetBytes(r.Body, "error.message").Str, gjson.GetBytes(r.Body, "error").Str)
	fix := "see the service's log"
	switch {
	case r.Status == http.StatusUnauthorized, r.Status == http.StatusForbidden:
		// OpenAI quotes both ends of a wrong key.
		reason, fix = "", "check api_key under [transcribe]"
	case gjson.GetBytes(r.Body, "error.code").Str == "model_not_found":
		fix = "check model under [transcribe]"
	case r.Status == http.StatusRequestEntityTooLarge:
		fix = "send a shorter recording"
	case r.Status == http.StatusTooManyRequests:
		fix = "check the account's quota, or try later"
	case string(r.Body) == "Invalid request", strings.HasPrefix(reason, "failed to read"):
		fix = "start whisper-server with --convert, and install ffmpeg"
	case reason == "" && r.Status < http.StatusInternalServerError:
		fix = "check url under [transcribe], which ends in /inference for whisper.cpp and in /v1 for OpenAI"
	}
	if reason != "" {
		reason = ": " + channels.Secrets{c.key}.Scrub(errors.New(reason)).Error()
	}
	return fmt.Errorf("the transcription service gave no text (HTTP %d)%s; %s", r.Status, reason, fix)
}
