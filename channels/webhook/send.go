package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	requestTimeout = 20 * time.Second
	maxReply       = 16 << 10
	// maxCode is longer than any of Slack's codes.
	maxCode = 80
	// ntfyOverQuota is ntfy's refusalCode for a day's messages used up. It does not say when its day ends.
	ntfyOverQuota = ", code 42908"
	quotaPause    = 10 * time.Minute
	// ntfyDenied is its code for a topic that may not be written. It also gives this for a good login, when
	// another request from the same address arrives at that moment: it keeps one user for each address.
	ntfyDenied = ", code 40301"
)

var errGone = errors.New("webhook: the receiver is gone (HTTP 410), so nothing more is sent to it; change url, or restart askbridge once it is back")

// slackCode matches the whole of a Slack webhook's refusal, such as channel_is_archived.
var slackCode = channels.Pattern(`^[a-z]+(_[a-z]+){1,5}$`)

// send delivers one event. Its error is fit for people to read.
func (c *channel) send(ctx context.Context, e event, body []byte) error {
	if c.gone.Load() {
		return &bridge.PermanentError{Err: errGone}
	}
	if err := c.pacer.Take(); err != nil {
		return err
	}
	r, err := c.post(ctx, e, body)
	if r.Status == http.StatusBadRequest && c.format.plain != nil {
		r, err = c.post(ctx, e, c.format.plain(e))
	}
	// Once there is a status it decides, even if the rest of the reply could not be read.
	switch {
	case errors.Is(err, errForbiddenAddress):
		return &bridge.PermanentError{Err: fmt.Errorf("webhook: url %w", errForbiddenAddress)}
	case r.Status == 0:
		return fmt.Errorf("webhook: no reply from the receiver; check url, the network and any proxy: %w", c.secrets.Scrub(err))
	case r.Status == http.StatusGone:
		c.gone.Store(true)
		return &bridge.PermanentError{Err: errGone}
	default:
		return c.classify(r, e.wait.Failures)
	}
}

func (c *channel) post(ctx context.Context, e event, body []byte) (channels.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	header := c.header.Clone()
	c.format.sign(header, e, body)
	return channels.Send(ctx, c.client, http.MethodPost, c.format.url, header, body, maxReply)
}

// refusalCode returns the service's name or number for its refusal, or "". Free text is
// never kept, because it may quote the request, and so its secrets.
func refusalCode(r channels.Response) string {
	var refusal struct{ Code int }
	if json.Unmarshal(r.Body, &refusal) == nil && refusal.Code != 0 && refusal.Code != r.Status {
		return ", code " + strconv.Itoa(refusal.Code)
	}
	if text := bytes.TrimSpace(r.Body); len(text) <= maxCode && slackCode().Match(text) {
		return ", " + string(text)
	}
	return ""
}

// classify turns a reply into nil, or an error that says whether and when to try again.
func (c *channel) classify(r channels.Response, failures int) error {
	code := refusalCode(r)
	problem := func(what, fix string) error {
		return fmt.Errorf("webhook: the receiver %s (HTTP %d%s); %s", what, r.Status, c.secrets.Hide(code), fix)
	}
	switch s := r.Status; {
	case s/100 == 2:
		return nil
	case s/100 == 3:
		return &bridge.PermanentError{Err: problem("redirects", "set url to the final address, since redirects are not followed")}
	case code == ntfyOverQuota:
		return &bridge.ThrottledError{After: quotaPause, Err: problem("has had its daily quota of messages",
			"it takes more from midnight UTC; for a larger quota use a paid ntfy account or your own server")}
	case r.Pause > 0, s == http.StatusTooManyRequests, s == http.StatusBadGateway, s == http.StatusGatewayTimeout:
		what := "is overloaded or down"
		if s == http.StatusTooManyRequests {
			what = "limits the rate of requests"
		}
		return &bridge.ThrottledError{After: cmp.Or(r.Pause, channels.Backoff(time.Second, failures+1)), Err: problem(what, "slowing down, then trying again")}
	case s/100 == 5, s == http.StatusRequestTimeout, s == http.StatusTooEarly:
		return problem("is failing", "trying again; see its log")
	case s == http.StatusNotFound && c.format.retry404:
		return problem("has no such path", "trying again; check url")
	case code == ntfyDenied:
		return problem("denies access to the topic", "trying again; check the login in url or headers, and that it may write to the topic")
	case s == http.StatusUnauthorized, s == http.StatusForbidden:
		return &bridge.PermanentError{Err: problem("refuses the credentials", "check url, secret and headers")}
	case s == http.StatusRequestEntityTooLarge:
		return &bridge.PermanentError{Err: problem("finds the body too large", "raise its limit, or lower max_bytes")}
	default:
		return &bridge.PermanentError{Err: problem("refuses the request", "check url, format and secret")}
	}
}
