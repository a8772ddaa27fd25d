package console

import (
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func (p *tab) askFor(seconds int64, question string) client.Wait {
	return p.create(client.Question{Prompt: client.Prompt{Question: question}, TimeoutSeconds: &seconds})
}

func (p *tab) awaitDeadline(w client.Wait, expiresAt int64) {
	p.t.Helper()
	harness.Eventually(p.t, "the deadline to move", func() bool { return p.current(w)["expiresAt"] == float64(expiresAt) })
}

func TestTheCountdownFollowsTheServersClockAndItsControls(t *testing.T) {
	p := start(t)
	p.beforeLoad(`const real = Date.now; Date.now = () => real() + 3 * 3600e3`)
	w := p.askFor(5*3600+1800, "Wait for me?")
	p.ask("Second?")
	p.ask("Third?")
	p.visit("/")
	p.Until(`/^5 h \d+ min left. Then it expires/.test(document.querySelector("[role=timer]").innerText)`)

	p.press("+60 s")
	p.awaitDeadline(w, w.ExpiresAt+60_000)
	p.press("Freeze")
	p.UntilText("Frozen at")
	p.press("Unfreeze")
	p.UntilText("Then it expires")
	p.press("Cancel")
	p.press("Cancel the wait")
	p.UntilText("Canceled by operator via console")
	p.home.AwaitOpen(2)

	p.press("Cancel all")
	p.has("dialog")
	p.press("Cancel all")
	p.home.AwaitOpen(0)
}

func TestTypingHoldsOffADeadlineAndNeverMakesOne(t *testing.T) {
	p := start(t)
	endless := p.askFor(0, "Whenever?")
	p.visit("/")
	p.showing(endless)
	p.write("#answer", "Thinking")

	hurried := p.askFor(59, "Quickly?")
	p.Click("a[href$=" + hurried.ID + "]")
	p.showing(hurried)
	p.key("Thinking")
	p.awaitDeadline(hurried, hurried.ExpiresAt+60_000)
	p.awaitDeadline(endless, 0)
}
