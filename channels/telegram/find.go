package telegram

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// target is a wait, as one chat shows it.
type target struct {
	chat *channel
	wait bridge.Wait
}

func (t target) title() string { return t.chat.card(t.wait).Title }

// targetOf returns the wait that m answers. When there is none, or its sender may
// not answer, ok is false and the sender has been told whatever they should be.
func (l *listener) targetOf(ctx context.Context, m *message) (t target, ok bool, err error) {
	card := m.repliedTo()
	toBot := card != nil && card.From.ID == l.id
	if toBot {
		// A quoted message may not say which topic it is in.
		at := m.address()
		at.Message = card.ID
		switch t.chat, t.wait, err = l.find(ctx, at, card.Keyboard.waitID()); {
		case err == nil:
			return t, len(l.admit(ctx, m, t.wait.ID, t.chat)) > 0, nil
		case !errors.Is(err, bridge.ErrNotFound):
			return t, false, err
		}
	}
	// With privacy mode off a bot hears all of a group's talk, and that is not for us.
	if !m.private() && !toBot {
		return t, false, nil
	}
	chats := l.admit(ctx, m, "", l.chatsAt(m.address())...)
	if len(chats) == 0 {
		return t, false, nil
	}
	open, err := l.openIn(ctx, chats)
	if err != nil {
		return t, false, err
	}
	if bare := card == nil && m.ExternalReply == nil; bare && len(open) == 1 {
		if sure, err := l.surelyFor(ctx, m, open[0], chats); sure || err != nil {
			return open[0], err == nil, err
		}
	}
	l.askWhich(ctx, chats[0], m, open)
	return t, false, nil
}

// surelyFor reports whether m, which replies to nothing, can only be meant for the one wait that is open in the chats.
func (l *listener) surelyFor(ctx context.Context, m *message, only target, chats []*channel) (bool, error) {
	// A message older than the card was written about something else. Ids rise with time.
	if card := l.cards(ctx, only.chat, only.wait)[0].Card; card.Chat != m.Chat.ID || card.Message > m.ID {
		return false, nil
	}
	ambiguous, err := channels.Ambiguous(ctx, l.in, only.wait, time.Unix(m.Date, 0), func(w bridge.Wait) bool {
		return slices.ContainsFunc(chats, func(c *channel) bool { return c.spec.Gets(w) })
	})
	return !ambiguous, err
}

// find returns the wait that one of the bot's messages stands for, and the chat that
// sent it. A card that no receipt names, such as a twin, is known by its buttons:
// claimed is the wait that they name. With ErrNotFound, the chat is nil.
func (l *listener) find(ctx context.Context, card address, claimed string) (*channel, bridge.Wait, error) {
	// Each try is a read of the store, so the likely routes go first.
	likely := l.chatsAt(card)
	for _, c := range slices.Concat(likely, slices.DeleteFunc(l.all(), func(c *channel) bool { return slices.Contains(likely, c) })) {
		w, err := l.in.Find(ctx, c.spec.Name, c.refPrefix+card.ref())
		if !errors.Is(err, bridge.ErrNotFound) {
			return c, w, err
		}
	}
	if claimed == "" {
		return nil, bridge.Wait{}, bridge.ErrNotFound
	}
	w, err := l.in.Get(ctx, claimed)
	if err != nil {
		return nil, w, err
	}
	for _, c := range likely {
		// A twin may be the only card of a wait that closed before it was posted again.
		if _, routed := w.Deliveries[c.spec.Name]; c.spec.Gets(w) || routed && !w.Open() {
			return c, w, nil
		}
	}
	return nil, bridge.Wait{}, bridge.ErrNotFound
}

// cards returns what c shows of w: its own card, then its reminders.
func (l *listener) cards(ctx context.Context, c *channel, w bridge.Wait) (cards []shown) {
	ctx, cancel := context.WithTimeout(ctx, receiptWait)
	defer cancel()
	for _, receipt := range c.spec.Receipts(c.spec.AwaitReceipt(ctx, l.in, w)) {
		cards = append(cards, c.readReceipt(receipt))
	}
	return cards
}

// openIn returns the open waits that go to any of the chats, oldest first.
func (l *listener) openIn(ctx context.Context, chats []*channel) (open []target, err error) {
	waits, err := l.in.OpenWaits(ctx)
	for _, w := range waits {
		if i := slices.IndexFunc(chats, func(c *channel) bool { return c.spec.Gets(w) }); i >= 0 {
			open = append(open, target{chats[i], w})
		}
	}
	return open, err
}
