package slack

import (
	"cmp"
	"context"
	"errors"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
)

// errNotAllowed turns away someone who is not on a route's allow list.
var errNotAllowed = errors.New("not on the channel's allow list")

// person is someone who has tapped or typed, and where to tell them the outcome.
type person struct {
	route *channel
	user  string
	// handle is the name that came with the event, if one did.
	handle string
	// at is their conversation, with a TS when they are in a thread.
	at address
}

// tell says something that only p sees.
func (p person) tell(ctx context.Context, text string) {
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	options := []slack.MsgOption{inert(text)}
	if p.at.TS != "" {
		options = append(options, slack.MsgOptionTS(p.at.TS))
	}
	_, err := p.route.api.PostEphemeralContext(call, p.at.Channel, p.user, options...)
	p.route.warn(ctx, "tell a person privately", err)
}

// why says to p why their answer was not taken. w is the wait as it stands, if it is known.
func (p person) why(w bridge.Wait, err error) string {
	language := p.route.language
	refusal, refused := language.Refusal(w.For(p.route.Name), err)
	switch {
	case errors.Is(err, errNotAllowed):
		return language.Say("You may not answer here. Whoever runs askbridge can add %s to this channel's allow list.",
			"你无权在此回答。askbridge 的管理员可将 %s 加入此频道的 allow 列表。", p.user)
	case errors.Is(err, bridge.ErrNotFound):
		return language.Say("This question is not known here. It is too old, its channel was removed, or another askbridge shares this Slack app.",
			"找不到此问题：它可能已过保留期，其频道已被移除，或另一个 askbridge 正在使用同一 Slack 应用。")
	case refused:
		return refusal
	}
	return language.Say("Not confirmed: askbridge cannot reach its store. Please try again in a moment.", "未确认：askbridge 无法访问其存储，请稍后重试。")
}

// admit returns errNotAllowed, and logs the attempt, unless p may answer.
func (r *receiver) admit(ctx context.Context, p person, waitID string) error {
	if p.route.allows(p.user) {
		return nil
	}
	r.in.Refuse(ctx, waitID, r.actor(ctx, p), errNotAllowed.Error())
	return errNotAllowed
}

// answer is Inbox.Answer, except that the winning answer, sent again, succeeds even if
// its author's name reads differently this time.
func (r *receiver) answer(ctx context.Context, p person, w bridge.Wait, a bridge.Answer) (_ bridge.Wait, refused []error, _ error) {
	if w.Answer.Source == a.Source {
		return w, nil, nil
	}
	return r.in.Answer(ctx, w.ID, a, r.actor(ctx, p))
}

func (r *receiver) actor(ctx context.Context, p person) bridge.Actor {
	return bridge.Actor{By: cmp.Or(r.displayName(ctx, p), p.handle, p.user), User: p.user, Via: p.route.Name}
}

// displayName returns "" when Slack is slow or will not say, since a name is not worth an answer's delay.
func (r *receiver) displayName(ctx context.Context, p person) string {
	if name, ok := r.names.Load(p.user); ok {
		return name.(string)
	}
	ctx, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	user, err := p.route.api.GetUserInfoContext(ctx, p.user)
	if err != nil || user.ID == "" {
		return ""
	}
	name := cmp.Or(user.Profile.DisplayName, user.RealName, user.Name)
	r.names.Store(p.user, name)
	return name
}
