package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/telegram"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/rest"
	"github.com/askbridge/askbridge/web/setup"
)

// invite starts a Telegram pairing, which ends by saving the keys with the person's chat.
func (n *server) invite(ctx context.Context, name string, given []byte) (setup.Invitation, error) {
	keys, err := jsonarg.Object(given)
	if err != nil {
		return setup.Invitation{}, err
	}
	if keys["chat_id"] != nil || keys["allow"] != nil {
		return setup.Invitation{}, &bridge.InvalidError{Field: "chat_id and allow", Rule: "are what pairing finds out; leave them out"}
	}
	pairing, err := n.pair(ctx, name, given)
	if err != nil {
		return setup.Invitation{}, &bridge.InvalidError{Field: "channel", Rule: fmt.Sprint("cannot be paired: ", err)}
	}
	if err := n.botIsFree(ctx, name, pairing); err != nil {
		return setup.Invitation{}, err
	}
	pairing.Knows = func(ctx context.Context, id string) bool {
		_, err := n.core.Waits.Get(ctx, id)
		return err == nil
	}
	check := func(ctx context.Context) error {
		switch err := pairing.CheckRival(ctx); {
		case errors.Is(err, channels.ErrRival):
			return rest.Refusal(http.StatusConflict, "bot-in-use", err.Error())
		case err != nil:
			return rest.Refusal(http.StatusBadGateway, "channel-failed", err.Error())
		}
		return nil
	}
	accept := func(ctx context.Context, hold time.Duration, by bridge.Actor) (string, error) {
		if err := n.botIsFree(ctx, name, pairing); err != nil {
			return "", &bridge.PermanentError{Err: err}
		}
		person, err := pairing.Poll(ctx, hold)
		if errors.Is(err, channels.ErrRival) {
			return "", &bridge.PermanentError{Err: err}
		}
		if person.ID == 0 {
			return "", err
		}
		keys["chat_id"], keys["allow"] = fmt.Append(nil, person.ID), fmt.Appendf(nil, "[%d]", person.ID)
		paired, _ := json.Marshal(keys) // It was decoded from JSON.
		if err := n.SaveChannel(context.WithoutCancel(ctx), name, paired, by); err != nil {
			return "", err
		}
		return person.Name, nil
	}
	return setup.Invitation{Account: pairing.Account, Bot: "@" + pairing.Username, Link: pairing.Link, Check: check, Accept: accept}, nil
}

func (n *server) pair(ctx context.Context, name string, keys []byte) (*telegram.Pairing, error) {
	cfg := n.config()
	if _, taken := cfg.Channels[name]; taken {
		return nil, nameTaken(name)
	}
	c, err := cfg.ParseChannel(name, keys, []string{"telegram"})
	if err != nil {
		return nil, err
	}
	return telegram.Pair(ctx, channels.Spec{Name: name, Decode: c.Decode, Language: c.Language, Proxy: c.Proxy, Logger: slog.New(slog.DiscardHandler)})
}

// botIsFree refuses a bot that a channel listens to: a pairing's polls would take that channel's answers.
func (n *server) botIsFree(ctx context.Context, name string, p *telegram.Pairing) error {
	for _, route := range n.core.Policy.Routes() {
		if route.Listener != nil && route.Listener.Name() == p.Account {
			code := "bot-in-use"
			if route.Name == name {
				// A channel whose token has been revoked hears nothing, and pairing is how it gets the new one.
				if _, err := CheckRoute(ctx, route); errors.As(err, new(*bridge.PermanentError)) {
					continue
				}
				code = "already-paired"
			}
			return rest.Refusal(http.StatusConflict, code,
				fmt.Sprintf("@%s already serves the channel %s; to pair it anew, remove that channel first", p.Username, route.Name))
		}
	}
	return nil
}
