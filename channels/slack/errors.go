package slack

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// defaultPause follows a rate limit that names no pause of its own.
const defaultPause = 10 * time.Second

// errNoResult stands for a refusal with no error code, which slack-go takes for success.
var errNoResult = errors.New("the reply has neither a result nor an error")

// code returns the Web API's error code in err, or "".
func code(err error) string {
	refusal, _ := errors.AsType[slack.SlackErrorResponse](err)
	return refusal.Err
}

// refusesContent reports whether a plainer or shorter message might be taken.
func refusesContent(err error) bool {
	return slices.Contains([]string{"invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long"}, code(err))
}

// permanent reports whether a call will fail until a person mends something.
func permanent(err error) bool { return remedy(err, "") != "" }

// explain returns a failed call as the service and people need it: permanent,
// throttled or worth retrying, naming the fix, and holding no secret.
func (c *channel) explain(err error) error { return c.secrets.Scrub(classify(err, "bot_token")) }

// classify is explain before scrubbing. token is the key of the token that the call used.
func classify(err error, token string) error {
	if _, pacing := errors.AsType[*bridge.ThrottledError](err); pacing || err == nil {
		return err
	}
	if pause, limited := rateLimit(err); limited {
		return &bridge.ThrottledError{After: pause, Err: errors.New("slack: rate limit reached; if this keeps happening, lower messages_per_minute")}
	}
	if _, refused := errors.AsType[slack.SlackErrorResponse](err); !refused {
		return fmt.Errorf("slack: %w; if this lasts, check the network, the proxy and api_url", err)
	}
	if fix := remedy(err, token); fix != "" {
		return &bridge.PermanentError{Err: fmt.Errorf("slack: %w; %s", err, fix)}
	}
	return fmt.Errorf("slack: %w", err)
}

func rateLimit(err error) (pause time.Duration, limited bool) {
	if limit, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return channels.RetryAfter(fmt.Sprint(limit.RetryAfter.Seconds()), time.Now())
	}
	status, _ := errors.AsType[slack.StatusCodeError](err)
	return defaultPause, status.Code == http.StatusTooManyRequests || code(err) == "ratelimited"
}

// remedy says what a person must do about a refusal, or "" when waiting may cure it.
func remedy(err error, token string) string {
	switch refusal, _ := errors.AsType[slack.SlackErrorResponse](err); refusal.Err {
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive":
		return "copy " + token + " again from the app's settings, and check that the app is still installed"
	case "not_allowed_token_type":
		return token + " is the wrong kind of token: bot_token starts with xoxb- and app_token with xapp-"
	case "missing_scope":
		return "give " + token + " the scope " + refusal.Needed + ", then reinstall the app"
	case "channel_not_found":
		return "check the id in channel; if the channel is private, /invite the app there"
	case "user_disabled", "user_not_found", "cannot_dm_bot":
		return "set channel to the member id of a person whose account is active"
	case "not_in_channel":
		return "type /invite and the app's name in the channel"
	case "is_archived":
		return "unarchive the channel, or set channel to another"
	case "restricted_action":
		return "ask a workspace admin to let the app post in the channel"
	case "messages_tab_disabled":
		return `turn on the Messages tab on the app's "App Home" page`
	case "cant_update_message":
		return "another bot posted this card; delete it by hand, or set bot_token back"
	case "edit_window_closed":
		return "the card is too old to redraw; ask a workspace admin to allow editing at any time"
	case "thread_not_found":
		return "the card was deleted; answer in the console"
	case "no_text", "invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long", "msg_too_long":
		return "even a plain card was refused; answer in the console, and report this as a bug"
	}
	return ""
}
