package telegram

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// maxListed bounds a list of open waits.
const maxListed = 20

func (l *listener) onMessage(ctx context.Context, m *message) error {
	if command, ok := l.command(m); ok {
		return l.onCommand(ctx, m, command)
	}
	if m.Album != "" {
		// Only an album's first part need say what it replies to.
		if joined, err := l.joinAlbum(ctx, m); joined || err != nil || m.Album == l.refusedAlbum {
			return err
		}
	}
	t, ok, err := l.targetOf(ctx, m)
	switch {
	case err != nil:
		return err
	case !ok:
		l.refusedAlbum = cmp.Or(m.Album, l.refusedAlbum)
		return nil
	}
	if _, isImage := m.image(); isImage || m.Album != "" {
		return l.startUpload(ctx, t, m)
	}
	if m.Text == "" {
		l.reply(ctx, t.chat, m.address(), t.chat.language.Say(
			"Not sent: I can pass on only text and images, not voice, video, stickers or other files.",
			"未发送：只能转交文字和图片，不支持语音、视频、贴纸或其他文件。"))
		return nil
	}
	w, _, err := l.in.Answer(ctx, t.wait.ID, t.typed(m.address().source(), m.Text), t.chat.actor(m.From))
	if card := m.repliedTo(); card != nil && card.Keyboard.waitID() == t.wait.ID && w.ID != "" && !w.Open() {
		l.settleTwin(ctx, t.chat, w, card.address())
	}
	text, err := explain(t.chat.language, w.For(t.chat.spec.Name), err)
	if text != "" {
		l.reply(ctx, t.chat, m.address(), text)
	}
	return err
}

// typed returns the answer that text makes. Where there is no room for the Done button, its word does its work.
func (t target) typed(source, text string) bridge.Answer {
	word := strings.ToLower(strings.TrimSpace(text))
	if crowded(t.wait.For(t.chat.spec.Name).Question) && (word == "done" || word == "完成") {
		return bridge.Answer{Source: source, Selected: t.chat.ticked(t.wait)}
	}
	return bridge.Answer{Source: source, Text: text}
}

// source identifies a message as the carrier of an answer.
func (a address) source() string { return "message:" + a.ref() }

// askWhich answers a message that could be for any of the open waits. Text can be
// given to one with a tap; anything else has to be sent again.
func (l *listener) askWhich(ctx context.Context, c *channel, m *message, open []target) {
	switch {
	case len(open) == 0:
		l.reply(ctx, c, m.address(), c.language.Say("Not sent: no question is waiting for an answer.", "未发送：当前没有等待回答的问题。"))
	case m.Text == "":
		l.reply(ctx, c, m.address(), c.language.Say("Which question is this for? Send text or images as a reply to its message.",
			"这是在回答哪个问题？请以回复该问题的方式发送文字或图片。"))
	default:
		var rows [][]button
		for i, t := range open[:min(len(open), maxListed)] {
			rows = append(rows, []button{action{verb: assign, waitID: t.wait.ID}.button(strconv.Itoa(i+1) + ". " + t.title())})
		}
		l.reply(ctx, c, m.address(), c.language.Say("Which question is this for? Tap it, or reply to its message.",
			"这是在回答哪个问题？请点选，或回复该问题的消息。")+"\n\n"+list(c, open), rows...)
	}
}
