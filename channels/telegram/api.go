package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// maxResponse bounds a reply of the Bot API. A full batch of updates is far smaller.
const maxResponse = 16 << 20

// params are a method's arguments. All but strings are sent as JSON.
type params map[string]any

// api calls the Bot API. The library encodes requests; contexts, types and errors are
// ours, because it has no context, drops newer fields, and puts the token in errors.
type api struct {
	base, token string
	client      *http.Client
	secrets     channels.Secrets
}

// call runs a method and decodes its result, unless result is nil. Its errors hold
// no secret. When Telegram says no, the error wraps a *refusal.
func (a *api) call(ctx context.Context, method string, p params, result any, files ...tgbotapi.RequestFile) error {
	form, err := p.form()
	if err != nil {
		return fmt.Errorf("telegram: encode %s: %w", method, err)
	}
	x := &exchange{ctx: ctx, client: a.client}
	library := tgbotapi.BotAPI{Token: a.token, Client: x}
	library.SetAPIEndpoint(strings.ReplaceAll(a.base, "%", "%%") + "/bot%s/%s")

	var resp *tgbotapi.APIResponse
	if len(files) > 0 {
		resp, err = library.UploadFiles(method, form, files)
	} else {
		resp, err = library.MakeRequest(method, form)
	}
	if refused, ok := errors.AsType[*tgbotapi.Error](err); ok && resp.ErrorCode != 0 {
		// The code comes from resp, because the library's error lacks it after an upload.
		r := &refusal{code: resp.ErrorCode, description: a.secrets.Scrub(refused).Error(), movedTo: refused.MigrateToChatID}
		if refused.RetryAfter > 0 {
			x.retryAfter = strconv.Itoa(refused.RetryAfter)
		}
		return r.classify(x.pause())
	}
	if err == nil && result != nil {
		err = json.Unmarshal(resp.Result, result)
	}
	if err != nil {
		return a.failure(x, err)
	}
	return nil
}

// failure explains a call that got no answer from Telegram itself.
func (a *api) failure(x *exchange, err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("telegram: no response in time; check the network and the proxy setting: %w", context.DeadlineExceeded)
	case x.status == 0:
		return fmt.Errorf("telegram: cannot reach the Bot API; check the network, api_url and the proxy setting: %w", a.secrets.Scrub(err))
	}
	err = fmt.Errorf("telegram: got HTTP %d with no Bot API response; if this lasts, check api_url and the proxy setting", x.status)
	if x.status == http.StatusTooManyRequests {
		return &bridge.ThrottledError{After: x.pause(), Err: err}
	}
	return err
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

func (p params) form() (tgbotapi.Params, error) {
	form := tgbotapi.Params{}
	for key, value := range p {
		if s, ok := value.(string); ok {
			form[key] = s
		} else if err := form.AddInterface(key, value); err != nil {
			return nil, err
		}
	}
	return form, nil
}

// exchange is the library's HTTP client for one call. It adds the context, and keeps
// the status and header that the library ignores.
type exchange struct {
	ctx    context.Context
	client *http.Client

	status     int
	retryAfter string
}

func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	resp, err := x.client.Do(req.WithContext(x.ctx))
	if err != nil {
		return nil, err
	}
	x.status, x.retryAfter = resp.StatusCode, resp.Header.Get("Retry-After")
	resp.Body = http.MaxBytesReader(nil, resp.Body, maxResponse)
	return resp, nil
}

// pause returns how long a 429 asks us to stay away.
func (x *exchange) pause() time.Duration {
	if pause, ok := channels.RetryAfter(x.retryAfter, time.Now()); ok {
		return pause
	}
	return 5 * time.Second
}
