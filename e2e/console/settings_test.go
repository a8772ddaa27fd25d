package console

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestChannelsAreAddedTestedAndRemoved(t *testing.T) {
	p, bot := start(t), telegramtest.Start(t)
	p.visit("/?view=settings")
	p.UntilText("No channels yet")
	p.press("Add a channel")
	p.write("dialog [name=name]", "phone")
	p.press("More settings")
	for key, value := range map[string]any{"token": telegramtest.Token, "chat_id": telegramtest.Ada, "allow": "1001, 1002", "api_url": bot.URL} {
		p.write(fmt.Sprintf("[name='key.%s']", key), fmt.Sprint(value))
	}
	p.check(`document.querySelector("[name='key.token']").type === "password"`)
	p.press("Save")
	p.count("dialog", 0)

	p.press("Test: phone")
	p.UntilText("A test message was sent")
	bot.WaitMessage(func(m telegramtest.Message) bool { return m.Chat == telegramtest.Ada })
	p.check(fmt.Sprintf(`!document.body.innerHTML.includes(%[1]q) && !JSON.stringify(localStorage).includes(%[1]q)`, telegramtest.Token))
	p.press("Remove: phone")
	p.press("Remove")
	p.UntilText("No channels yet")
}

func TestTimeOutsAreSetOnTheServer(t *testing.T) {
	p := start(t)
	p.keepToasts()
	p.visit("/?view=settings")
	p.UntilText("Now: 24 h")
	set := func(timeout, resubmit int) {
		p.run(fmt.Sprintf(`const form = document.querySelector("main form");
			form.timeout.value = %d; form.resubmit.value = %d; form.requestSubmit()`, timeout, resubmit))
	}
	set(600, 5)
	p.UntilText("from 10 to 3600")
	set(600, 90)
	p.UntilText("Now: 10:00")
	p.has(".toast") // The event may overtake the reply, and only the reply resets the form.
	if w := p.ask("How long?"); w.ExpiresAt-w.CreatedAt != 600_000 {
		t.Errorf("a new wait lasts %d ms, want 600,000", w.ExpiresAt-w.CreatedAt)
	}
	if got := p.home.Expect(200, "GET /api/settings", "").JSON["resubmitSeconds"]; got != 90.0 {
		t.Errorf("resubmitSeconds is %v, want 90", got)
	}

	// Saving one value leaves another operator's change of the other alone.
	p.home.Expect(200, "POST /api/settings", `{"resubmitSeconds": 120}`)
	p.run(`const form = document.querySelector("main form"); form.timeout.value = 300; form.requestSubmit()`)
	p.UntilText("Now: 5:00")
	harness.Contains(t, p.home.Expect(200, "GET /api/settings", "").Body, `"resubmitSeconds":120`)
}

func TestThemeLanguageAndQuickRepliesOutlastAReload(t *testing.T) {
	p := start(t)
	p.keepToasts()
	w := p.ask("Next?")
	p.visit("/?view=settings")
	p.press("Remove quick reply 1")
	p.press("Add")
	p.key("Ship it")
	p.upload("replies", "wrong.json", []byte(`{"not": "a list"}`))
	p.UntilText("not a JSON list")
	p.upload("replies", "replies.json", []byte(`["Ship it", "Roll back"]`))
	p.UntilText("in the file: 2, of which new: 1")
	p.press("Add to mine")
	p.UntilText("Quick replies added: 1")
	p.run(`HTMLAnchorElement.prototype.click = () => {}; URL.createObjectURL = (blob) => { window.exported = blob; return "" }`)
	p.press("Export")
	p.check(`JSON.parse(await exported.text()).join() === "Explain first,Add tests,Ship it,Roll back"`)

	p.upload("replies", "replies.json", []byte(`["Roll back"]`))
	p.press("Replace mine")
	p.UntilText("Quick replies replaced")
	p.count(".reply-editor li", 1)

	p.choose("theme", "dark")
	p.choose("language", "zh-TW")
	p.Until(`document.documentElement.lang === "zh-TW" && document.activeElement.name === "language"`)
	p.visit("/")
	p.UntilText("待答問題")
	p.check(`document.documentElement.lang === "zh-TW" && getComputedStyle(document.body).colorScheme === "dark"`)
	p.showing(w)
	p.press("Roll back")
	p.key(" now")
	p.Screenshot("console-chinese")
	p.controlEnter()
	p.wantAnswer(w, "Roll back now")
}

// silence is a WAV file of 8,000 bytes a second.
func silence(seconds int) []byte {
	size := uint32(8000 * seconds)
	out := bytes.NewBufferString("RIFF")
	for _, part := range []any{36 + size, []byte("WAVEfmt "), uint32(16), [2]uint16{1, 1}, [2]uint32{8000, 8000}, [2]uint16{1, 8}, []byte("data"), size} {
		_ = binary.Write(out, binary.LittleEndian, part)
	}
	return append(out.Bytes(), bytes.Repeat([]byte{128}, int(size))...)
}

func TestOwnSoundIsCheckedKeptAndPlayed(t *testing.T) {
	p := start(t)
	p.beforeLoad(`AudioBufferSourceNode.prototype.start = function () { window.played = this.buffer.duration }`)
	p.visit("/?view=settings")
	for problem, data := range map[string][]byte{"over 700 KB": silence(100), "over 30 seconds": silence(31), "cannot be played": []byte("text")} {
		p.upload("sound", "bad.wav", data)
		p.UntilText(problem)
	}
	p.upload("sound", "bell.wav", silence(2))
	p.UntilText("bell.wav")

	p.visit("/")
	p.Click("h1")
	p.ask("Hear that?")
	p.Until(`Math.round(played) === 2`)
}

func TestAViewerSeesNoControlsAndTheKeyIsHiddenFromScripts(t *testing.T) {
	p := start(t, keys)
	p.home.Key = operatorKey
	w := p.ask("Deploy?", "Now", "Later")
	p.Open(p.home.URL + "/?wait=" + w.ID)
	p.signIn(viewerKey)
	p.UntilText("Later")
	p.UntilText("Read only")
	p.count(".dock, main .button, a[href$=events], .away, .audit", 0)
	p.check(`document.cookie === "" && !JSON.stringify(localStorage).includes("the-key")`)

	p.press("Settings")
	p.UntilText("Signed in as a viewer")
	if text := p.Text(); strings.Contains(text, "Add a channel") || strings.Contains(text, "time-out") {
		t.Errorf("a viewer is offered the server's settings:\n%s", text)
	}
	p.press("Sign out")
	p.signIn(operatorKey)
	p.press("Inbox\n1")
	p.showing(w)
	p.key("1")
	p.controlEnter()
	p.wantAnswer(w, "Now")
}
