package console

import (
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestANotificationSentWhileThePageWasClosedIsFound(t *testing.T) {
	axe, p := axeSource(t), start(t)
	agent := p.hooked("one", "Fix the build")
	notify := func(n client.Notification) {
		_, err := p.home.Client().Notify(t.Context(), n)
		harness.Must(t, err)
	}
	notify(client.Notification{Message: "The backup ran."})
	files := []client.Upload{attachment("page.png", picture(t)), attachment("build.log", []byte("ok"))}
	notify(client.Notification{Origin: agent.origin, Title: "Build", Message: "All **green** <b>now</b>", Attachments: files})

	p.beforeLoad(axe)
	p.visit("/")
	p.Until(`document.querySelector(".topbar .unread").innerText === "2"`)
	p.Viewport(390, 844)
	p.check(`document.querySelector(".topbar").scrollWidth <= 390`)
	p.Screenshot("console-phone-unread")
	p.Viewport(1366, 768)
	p.Click("a[href$=notifications]")
	p.count(".news [data-unread]", 2)
	p.Until(`document.querySelector(".news strong").innerText === "green" && document.querySelector(".news img").naturalWidth === 64`)
	p.UntilText("<b>now</b>")
	p.has(".news [download='build.log']")
	p.count(".topbar .unread", 0)
	p.count(".news .button", 1)
	p.auditBothSizes("notifications")

	p.visit("/?view=notifications")
	p.count(".news li", 2)
	p.count(".news [data-unread]", 0)
	notify(client.Notification{Message: "One more."})
	p.count(".news [data-unread]", 1)

	p.press("Message " + agent.Name)
	p.write("main textarea", "Ship it")
	p.controlEnter()
	p.UntilText("Queued")
	agent.receive("Ship it")
}
