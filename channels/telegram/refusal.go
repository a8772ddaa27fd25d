package telegram

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// refusal is an error that the Bot API returned.
type refusal struct {
	code        int
	description string
	// movedTo is the new id of a group that has become a supergroup.
	movedTo int64
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("telegram: %s (%d)", r.description, r.code)
	if fix := r.fix(); fix != "" {
		text += "; " + fix
	}
	return text
}

// Is makes a conflict with another poller, or with a webhook, match [channels.ErrInUse].
func (r *refusal) Is(target error) bool {
	return target == channels.ErrInUse && r.code == http.StatusConflict
}

// says matches short fragments in any letter case, because the wording drifts between versions.
func (r *refusal) says(fragments ...string) bool {
	description := strings.ToLower(r.description)
	return slices.ContainsFunc(fragments, func(fragment string) bool { return strings.Contains(description, fragment) })
}

func (r *refusal) fix() string {
	switch {
	case r.code == http.StatusUnauthorized:
		return "the token is wrong or revoked: copy it again from @BotFather"
	case r.code == http.StatusNotFound:
		return "check token and api_url"
	case r.code == http.StatusConflict && r.says("webhook"):
		return "another program has set a webhook on this bot: remove it with deleteWebhook, or give askbridge a bot of its own"
	case r.code == http.StatusConflict:
		return "another program is polling this bot and takes its answers: stop it, give this askbridge a bot of its own, or " + channels.ErrInUse.Error()
	case r.code == http.StatusTooManyRequests:
		return "if this recurs, lower messages_per_minute"
	case r.says("to create a topic"):
		return "make the bot an admin who may manage topics"
	case r.says("thread not found", "topic_closed"):
		return "set thread_id to an open topic, or leave it out"
	case r.says("chat not found", "initiate conversation"):
		return "check chat_id, then send /start to the bot in that chat"
	case r.says("blocked by the user"):
		return "unblock the bot and send it /start"
	case r.says("deactivated"):
		return "set chat_id to an account that exists"
	case r.code == http.StatusForbidden, r.says("not enough rights"):
		return "add the bot to the group, let it post, and send /start there"
	}
	return ""
}

// classify tells the lane whether to pause, give up or try again.
func (r *refusal) classify(pause time.Duration) error {
	switch r.code {
	case http.StatusTooManyRequests:
		return &bridge.ThrottledError{After: pause, Err: r}
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusRequestEntityTooLarge:
		return &bridge.PermanentError{Err: r}
	}
	return r
}

// refusedFor reports whether err is a refusal that says any of the fragments, which are in lower case.
func refusedFor(err error, fragments ...string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.says(fragments...)
}

// ignoring returns err, unless it is a refusal that says any of the fragments.
func ignoring(err error, fragments ...string) error {
	if refusedFor(err, fragments...) {
		return nil
	}
	return err
}
