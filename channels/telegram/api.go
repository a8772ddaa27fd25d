package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// maxResponse bounds a reply of the Bot API. A full batch of updates is far smaller.
const maxResponse = 16 << 20

// defaultPause follows a rate limit that names no pause of its own.
const defaultPause = 5 * time.Second

// params are a method's arguments. All but strings and attachments are sent as JSON.
type params map[string]any

// attachment is a file to upload.
type attachment struct {
	name    string
	content io.Reader
	size    int
}

// encode returns p as a form, which is multipart only if it has an attachment.
func (p params) encode() (contentType string, body io.Reader, size int64) {
	form := url.Values{}
	var file channels.FormFile
	for key, value := range p {
		switch value := value.(type) {
		case attachment:
			file, size = channels.FormFile{Field: key, Name: value.name, Content: value.content}, int64(value.size)
		case string:
			form.Set(key, value)
		default:
			encoded, _ := json.Marshal(value) // Plain values cannot fail.
			form.Set(key, string(encoded))
		}
	}
	if file.Content == nil {
		encoded := form.Encode()
		return "application/x-www-form-urlencoded", strings.NewReader(encoded), int64(len(encoded))
	}
	contentType, body, overhead := channels.Multipart(form, file)
	return contentType, body, size + overhead
}

// api calls the Bot API.
type api struct {
	base, token string
	client      *http.Client
	secrets     channels.Secrets
}

// call runs a method and decodes its result, unless result is nil. Its errors hold
// no secret. When Telegram says no, the error wraps a *refusal.
func (a *api) call(ctx context.Context, method string, p params, result any) error {
	contentType, body, size := p.encode()
	r, err := channels.Stream(ctx, a.client, http.MethodPost, a.base+"/bot"+a.token+"/"+method, http.Header{"Content-Type": {contentType}}, body, size, maxResponse)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("telegram: no response in time; check the network and the proxy setting: %w", context.DeadlineExceeded)
	case r.Status == 0:
		return fmt.Errorf("telegram: cannot reach the Bot API; check the network, api_url and the proxy setting: %w", a.secrets.Scrub(err))
	}
	var reply gjson.Result
	if gjson.ValidBytes(r.Body) {
		reply = gjson.ParseBytes(r.Body)
	}
	if reply.Get("ok").Bool() && (result == nil || json.Unmarshal([]byte(reply.Get("result").Raw), result) == nil) {
		return nil
	}
	pause := cmp.Or(r.Pause, defaultPause)
	if seconds := reply.Get("parameters.retry_after"); seconds.Int() > 0 {
		pause, _ = channels.RetryAfter(seconds.String(), time.Now())
	}
	if code := int(reply.Get("error_code").Int()); code != 0 {
		description := a.secrets.Scrub(errors.New(reply.Get("description").Str)).Error()
		return (&refusal{code, description, reply.Get("parameters.migrate_to_chat_id").Int()}).classify(pause)
	}
	err = fmt.Errorf("telegram: got HTTP %d with no Bot API response; if this lasts, check api_url and the proxy setting", r.Status)
	if r.Status == http.StatusTooManyRequests {
		return &bridge.ThrottledError{After: pause, Err: err}
	}
	return err
}

// username returns the bot's own, without the @.
func (a *api) username(ctx context.Context) (string, error) {
	var me user
	err := a.call(ctx, "getMe", nil, &me)
	return me.Username, err
}

// updates confirms the updates before offset, and waits up to hold for those from it on.
func (a *api) updates(ctx context.Context, offset int64, hold time.Duration) (updates []json.RawMessage, err error) {
	err = a.call(ctx, "getUpdates", params{
		"offset":  offset,
		"timeout": int(hold.Seconds()),
		// Telegram remembers this list, even from another program, so it is always sent.
		"allowed_updates": []string{"message", "edited_message", "callback_query"},
	}, &updates)
	return updates, err
}
