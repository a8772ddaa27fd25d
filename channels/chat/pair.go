package chat

import (
	"context"
	"errors"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/internal/i18n"
)

// Pair deals with a message that has a colleague's pairing code, and reports whether m does. Call it first,
// since its writer is not yet allowed anywhere. An error means that nothing was stored, and m must be passed again.
func (c *Conversation) Pair(ctx context.Context, m Message) (taken bool, err error) {
	code, routes := channels.PairingCode(m.Text), c.account.Routes()
	if code == "" || len(routes) == 0 || routes[0].Pair == nil {
		return false, nil
	}
	r := routes[0]
	refuse := func(reason, told string) {
		c.in.Refuse(ctx, "", bridge.Actor{By: m.From.Name, User: m.From.ID, Via: c.account.Name}, reason)
		r.Tell(ctx, Response{To: m.From, At: m.At, Text: card.Literal(told, 0), Unauthorized: true})
	}
	if !m.Private {
		refuse("sent a pairing code outside a private chat", r.Say("pairing.not_private"))
		return true, nil
	}
	switch person, err := r.Pair(ctx, code, m.From.ID); {
	case errors.Is(err, channels.ErrBadCode):
		refuse(err.Error(), r.Say("pairing.bad_code"))
	case errors.Is(err, channels.ErrAccountTaken):
		refuse(err.Error(), r.Say("pairing.account_taken"))
	case err != nil:
		return true, err
	default:
		r.Tell(ctx, Response{To: m.From, At: m.At, Text: card.Literal(r.Say("pairing.paired", person), 0)})
	}
	return true, nil
}

// WithPairingHint adds a line about pairing to the text that a stranger is told, if they may be a new colleague.
func (c *Conversation) WithPairingHint(language i18n.Language, m Message, text string) string {
	if !m.Private || !c.in.HasPeople() {
		return text
	}
	return language.Say("pairing.hint") + "\n\n" + text
}
