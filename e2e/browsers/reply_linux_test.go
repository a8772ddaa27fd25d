package browsers

import (
	"fmt"
	"strings"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/internal/webdrivertest"
	"github.com/askbridge/askbridge/web/client"
)

func (p *person) useReplyPage() {
	p.t.Log("A push opens its page. The draft outlasts a reload, and goes with an option and both files.")
	choice := p.askToChoose("What if the gateway is down?")
	push := p.bark.Wait(func(push barktest.Push) bool { return push.ID == choice.ID })
	link := strings.Replace(push.URL, tunnel, "http://"+p.replyAddress, 1)
	p.Open(link)
	p.Type("[name=message]", "Keep the key."+webdrivertest.Enter+"Log each try.")
	p.Open(link)
	p.attach("first.log")
	p.attach("second.log")
	p.Click(".choice:nth-of-type(2)")

	p.t.Log("The receipt changes by itself when the agent takes the answer.")
	p.Has(".outcome.saved")
	p.collect(choice, choiceResult, "first.log", "second.log")
	p.Has(".outcome.received")
	p.Until(`!document.querySelector(".unsent")`)

	p.t.Log("It leads on to waits that come later: a permission, and a form.")
	permission := p.askPermission("make deploy")
	p.goOnTo(permission)
	p.Click(".choice.allow")
	p.collect(permission, permissionResult)
	p.Has(".outcome.received")
	form := p.askForm("Before the next release")
	p.goOnTo(form)
	p.fillForm()
	p.Click("#send")
	p.collect(form, formResult)
	p.Has(".outcome.received")
}

// goOnTo follows a closed wait's link to the only open one.
func (p *person) goOnTo(w client.Wait) {
	p.t.Helper()
	p.Click(".dock .others a")
	p.Has(fmt.Sprintf("body[data-wait=%q]", w.ID))
	p.Until(`document.readyState === "complete"`)
}
