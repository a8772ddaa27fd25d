package console

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/web/client"
)

var longContext = strings.Repeat("A paragraph that takes up some room.\n\n", 30)

func TestTypingOnAPhoneLeavesTheQuestionInView(t *testing.T) {
	p := start(t)
	w := p.home.Create(client.Prompt{
		Question: "How should it retry?", Context: longContext, Options: []string{"Retry with the same key", "Queue it for review", "Fail the checkout"},
	})
	p.Phone()
	p.visit("/")
	p.showing(w)
	p.Click("#answer")
	// This is how iOS reports its keyboard.
	p.run(`Object.defineProperty(visualViewport, "height", {value: 420}); visualViewport.dispatchEvent(new Event("resize"))`)
	p.key(strings.Repeat("One more line\r", 6))
	p.check(inView("h1") + " && " + inView(".choice") + ` && document.querySelector(".send").getBoundingClientRect().bottom <= 420`)
	p.Screenshot("console-phone-typing")
}

func TestLongOptionsFollowTheQuestionAndAWideTableScrolls(t *testing.T) {
	p := start(t)
	var options []string
	for _, name := range strings.Fields("A B C D E F") {
		options = append(options, "Plan "+name+": "+strings.Repeat("move the tables one by one, ", 5))
	}
	w := p.home.Create(client.Prompt{Question: "Which plan?", Options: options, Context: "|Plan|Risk|Cost|Owner|Rollback|\n|-|-|-|-|-|\n" +
		"|Copy it all|Locks the orders table|Two hours of work|The payments team|Restore from last night|"})
	p.Phone()
	p.visit("/")
	p.showing(w)
	p.check(inView("h1") + " && " + inView(".table") + ` && document.querySelector(".dock").offsetHeight < innerHeight / 4`)
	p.check(`document.querySelector("tbody tr").offsetHeight < 60 && document.querySelector("table").offsetWidth > innerWidth`)
	p.Screenshot("console-phone-long-options")

	t.Log("A notification moves no option under the finger.")
	const top = `document.querySelector(".choice").getBoundingClientRect().top`
	p.run("window.before = " + top)
	p.home.Expect(201, "POST /api/notifications", `{"title": "Build", "message": "All green"}`)
	p.has(".toast")
	p.check(top + " === before")
	p.Click(".choice:last-child")
	p.wantAnswer(w, options[5])
}

func TestToastsCoverNoControl(t *testing.T) {
	p := start(t)
	for range 20 {
		p.ask("One of many?", "Go", "Stop")
	}
	p.visit("/")
	for i := range 3 {
		p.home.Expect(201, "POST /api/notifications", fmt.Sprintf(`{"title": "Build %d", "message": "All green"}`, i))
	}
	p.count(".toast", 3)
	const apart = `[...document.querySelectorAll(".topbar, .lines, #stage")].every((e) => {
		const [a, b] = [e, document.querySelector(".toasts")].map((e) => e.getBoundingClientRect());
		return a.right <= b.left + 1 || b.right <= a.left + 1 || a.bottom <= b.top + 1 || b.bottom <= a.top + 1 })`
	p.Until(apart)
	p.Screenshot("console-toasts")
	p.Phone()
	p.Until(apart + " && " + inView(".toast:last-child"))
	p.Screenshot("console-phone-toasts")
}
