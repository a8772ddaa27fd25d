package telegram

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const extension = 10 * time.Minute

// verdict is what the person who tapped is told. An alert stays until it is dismissed.
type verdict struct {
	text  string
	alert bool
}

func alert(text string) verdict { return verdict{text, true} }

// onTap acknowledges every tap, and only after its effect is stored.
func (l *listener) onTap(ctx context.Context, t *tap) error {
	v, err := l.judge(ctx, t)
	if err != nil {
		v = alert(l.language.Say("Not saved: the server cannot reach its store. It keeps trying; if the card does not change, tap again.",
			"未保存：服务器无法访问存储，正在重试。若卡片没有变化，请再点一次。"))
	}
	l.toast(ctx, t, v.text, v.alert)
	return err
}

func (l *listener) judge(ctx context.Context, t *tap) (verdict, error) {
	a, ok := parseAction(t.Data)
	if !ok || t.Message == nil {
		return alert(l.language.Say("This button does nothing here.", "此按钮无效。")), nil
	}
	c, w, err := l.find(ctx, t.Message.address(), a.waitID)
	if err == nil && w.ID != a.waitID {
		err = bridge.ErrNotFound
	}
	if err != nil {
		text, err := explain(l.language, w, err)
		return alert(text), err
	}
	if !c.allows(t.From.ID) {
		return alert(l.refuse(ctx, c, w.ID, t.From)), nil
	}

	w, v, err := l.act(ctx, c, w, a, t)
	if err != nil {
		v.alert = true
		if v.text, err = explain(c.language, w.For(c.spec.Name), err); err != nil {
			return v, err
		}
	}
	switch {
	case w.ID == "" || w.Open():
	case a.verb == assign:
		p := remark(c.card(w).Title + "\n" + v.text).replacing(t.Message.address())
		l.aside(ctx, l.outbox.remarks, func(ctx context.Context) error { return c.sendInTurn(ctx, "editMessageText", p) })
	default:
		l.settleTwin(ctx, c, w, t.Message.address())
	}
	return v, nil
}

// act does what a button says, and returns the wait as it then stands.
func (l *listener) act(ctx context.Context, c *channel, w bridge.Wait, a action, t *tap) (bridge.Wait, verdict, error) {
	answer, choices := bridge.Answer{Source: "tap:" + t.ID}, w.Question.Choices()
	switch a.verb {
	case tick, untick:
		w, err := l.in.Pick(ctx, w.ID, c.spec.Name, a.option, a.verb == tick)
		return w, verdict{}, err
	case extend:
		w, err := l.in.Extend(ctx, w.ID, extension)
		return w, verdict{text: c.language.Say("Added 10 minutes.", "已延长 10 分钟。")}, err
	case choose:
		if a.option >= len(choices) {
			return w, verdict{}, &bridge.InvalidError{Field: "option", Rule: "is not one that the question offers"}
		}
		answer.Selected = []string{choices[a.option]}
	case done:
		answer.Selected = c.ticked(w)
		if w.Open() && len(answer.Selected) == 0 {
			return w, alert(c.language.Say("Tick at least one option, or reply to the message.", "请至少勾选一项，或回复此消息。")), nil
		}
	case assign:
		// The bot asked "which?" in reply to the person's message, so the tap brings that along.
		typed := t.Message.ReplyTo
		if typed == nil || typed.From.ID != t.From.ID {
			return w, alert(c.language.Say("Your message is gone. Send it again as a reply to the question.", "找不到你的消息，请以回复该问题的方式重新发送。")), nil
		}
		answer = target{c, w}.typed(answer.Source, typed.Text)
	}
	w, _, err := l.in.Answer(ctx, w.ID, answer, c.actor(t.From))
	if err == nil && w.Open() {
		return w, alert(c.language.Counted(w)), nil
	}
	return w, verdict{text: c.language.Say("✅ Saved.", "✅ 已保存。")}, err
}

// settleTwin shows a closed wait's outcome on a card that no receipt names,
// which Sync therefore never reaches.
func (l *listener) settleTwin(ctx context.Context, c *channel, w bridge.Wait, card address) {
	l.aside(ctx, l.outbox.remarks, func(ctx context.Context) error {
		cards := l.cards(ctx, c, w)
		if slices.ContainsFunc(cards, func(s shown) bool { return s.Card.ref() == card.ref() }) {
			return nil
		}
		w := w.For(c.spec.Name)
		layout := c.layout(w)
		layout.Twin = true
		p := content(layout.Card(w).Text(), keyboard{}, !cards[0].Plain)
		err := c.sendInTurn(ctx, "editMessageText", p.replacing(card))
		if refusedFor(err, "to edit not found") {
			return nil
		}
		return err
	})
}
