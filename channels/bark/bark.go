// Package bark pushes waits to an iPhone through a Bark server. Bark has no buttons
// and sends nothing back, so a tap opens the wait's reply link, or else its card in a chat.
package bark

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// The public server bans an address after 1,000 errors in five minutes. At this pace
// that cannot happen, even if every push fails.
const (
	pushesPerMinute = 120
	burst           = 30
)

type channel struct {
	spec     channels.Spec
	settings settings
	server   server
	cipher   *encrypter // nil without encryption
	client   *http.Client
	pacer    *channels.Pacer
	secrets  channels.Secrets
}

// Open is the [channels.Opener] for type "bark".
func Open(spec channels.Spec) (bridge.Route, error) {
	c := &channel{spec: spec, settings: settings{Level: "active", Volume: 5, Group: "askbridge"}, pacer: channels.NewPacer(pushesPerMinute, burst)}
	err := spec.Decode(&c.settings)
	if err != nil {
		return bridge.Route{}, err
	}
	if err = c.settings.check(); err != nil {
		return bridge.Route{}, err
	}
	if c.server, err = c.settings.server(); err != nil {
		return bridge.Route{}, err
	}
	if c.cipher, err = newEncrypter(c.settings.EncryptionKey, c.settings.EncryptionMode); err != nil {
		return bridge.Route{}, err
	}
	if c.client, err = spec.HTTPClient(); err != nil {
		return bridge.Route{}, err
	}
	c.secrets = append(c.server.secrets(), c.settings.EncryptionKey)

	return bridge.Route{
		Channel: c, Spare: c.pacer.Spare, LeadsOn: true,
		OpensChat: !spec.Reachable(), Hint: spec.PublicURLHint("pushes carry no link to answer by"),
	}, nil
}

// Sync implements [bridge.Channel]. The receipt is a digest of what the phone shows.
// A wait has one push on the phone: a reminder replaces it with a sound, once, and the
// wait's own card keeps it true from then on.
func (c *channel) Sync(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	first := last.Empty()
	if first && !v.Wanted() || !first && v.Reminder > 0 {
		return last, nil
	}
	p := c.push(v, first)
	shown := marshal(channels.Digest(p.Title + "\n" + p.Body + "\n" + p.URL + strings.Repeat("\n", v.Reversals())))
	if slices.Equal(shown, last.State) {
		return last, nil
	}
	if err := c.pacer.Take(); err != nil {
		return last, err
	}
	r, err := c.call(ctx, http.MethodPost, "push", marshal(c.request(p)))
	if err = cmp.Or(err, classify(r)); err != nil {
		secrets := append(slices.Clip(c.secrets), v.AnswerToken, v.ReadToken)
		return last, secrets.Scrub(fmt.Errorf("bark: %w", err))
	}
	return bridge.Receipt{State: shown}, nil
}
