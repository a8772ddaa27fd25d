package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// Admin changes the server's settings while it runs. The changes are in force on
// this node when a method returns, and on the others soon after.
type Admin interface {
	ChannelTypes() []client.ChannelType
	// DisplayOnly reports whether a type of channel only shows things on this machine.
	DisplayOnly(channelType string) bool
	// SaveChannel checks and stores a channel's keys, given as a JSON object. Nil removes the channel.
	SaveChannel(ctx context.Context, name string, keys []byte, by bridge.Actor) error
	// CheckWebhook returns a *bridge.InvalidError for a URL that no webhook may have.
	CheckWebhook(url string) error
	// Reload reads the stored settings again.
	Reload(ctx context.Context) error
	// ConfigError says why the latest edit of the config is not in force. It is empty when it is.
	ConfigError() string
}

func (a *API) channels(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	health, err := a.Delivery.Channels(r.Context())
	if err != nil {
		return err
	}
	backlog, err := a.Delivery.Backlog(r.Context())
	views := []client.Channel{}
	for _, h := range health {
		listed, own := a.channelAccess(who, h.Name)
		if !listed {
			continue
		}
		if !own {
			h.Queued, h.QueuedNotifications, h.LastError, h.Hint = 0, 0, "", ""
			delete(backlog.Channels, h.Name)
		}
		views = append(views, client.Channel{
			Name: h.Name, Type: h.Type, Source: h.Source, State: string(h.State), Healthy: h.State == delivery.ChannelOK,
			Queued: h.Queued, QueuedNotifications: h.QueuedNotifications, LagSeconds: int64(backlog.Channels[h.Name].Seconds()),
			LastError: h.LastError, LastErrorAt: bridge.Millis(h.LastErrorAt), Hint: h.Hint,
			QuietUntil: bridge.Millis(h.QuietUntil), OnlyAway: h.OnlyAway, ReachesPhone: !h.Program && !a.Admin.DisplayOnly(h.Type),
		})
	}
	return reply(w, rest.Object{"channels": views, "count": len(views)}, err)
}

func (a *API) channelTypes(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	return rest.OK(w, rest.Object{"types": a.Admin.ChannelTypes()})
}

func (a *API) putChannel(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	keys, err := rest.ReadBody(w, r)
	if err != nil {
		return err
	}
	if object, err := jsonarg.Object(keys); object["type"] == nil {
		return cmp.Or(err, bridge.Invalid("type", "is required"))
	}
	return done(w, a.Admin.SaveChannel(r.Context(), r.PathValue("name"), keys, who.Actor(r)))
}

func (a *API) deleteChannel(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	return done(w, a.Admin.SaveChannel(r.Context(), r.PathValue("name"), nil, who.Actor(r)))
}

func (a *API) testChannel(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	if _, own := a.channelAccess(who, r.PathValue("name")); !own {
		return bridge.Invalid("channel", "is not one of your own; an operator can test any other")
	}
	err := a.Delivery.TryChannel(r.Context(), r.PathValue("name"))
	if failed, ok := errors.AsType[*bridge.PermanentError](err); ok {
		return rest.Refusal(http.StatusBadGateway, "channel-failed", failed.Error())
	}
	return done(w, err)
}

func (a *API) retryDelivery(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	_, err := a.Delivery.Retry(r.Context(), r.PathValue("id"), r.PathValue("channel"), who.Actor(r))
	return done(w, err)
}
