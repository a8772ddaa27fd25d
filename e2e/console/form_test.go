package console

import (
	"testing"

	"github.com/askbridge/askbridge/web/client"
)

func TestFormIsOnePageWhoseDraftOutlivesAReload(t *testing.T) {
	axe, p := axeSource(t), start(t)
	p.beforeLoad(axe)
	p.Phone()
	form := client.Prompt{Question: "Three things before the release", Context: "The canary has been healthy for **3 hours**.", Questions: []client.FormQuestion{
		{Header: "Store", Question: "Which store should sessions use?", Options: []client.Option{
			{Label: "Redis", Description: "Shared by all nodes, and one more service to run."}, {Label: "File", Description: "Fine for <one> node."},
		}},
		{Question: "Which checks?", Multiple: true, Options: []client.Option{{Label: "Lint"}, {Label: "Test"}, {Label: "Fuzz"}}},
		{Question: "What name?"},
	}}
	w := p.home.Create(form)
	p.visit("/?wait=" + w.ID)
	p.showing(w)
	p.UntilText("Fine for <one> node.")
	p.check(`!document.querySelector(".form :checked")`)
	p.Click(".step:nth-child(1) .choice")
	p.audit("form")
	p.Click(".step:nth-child(2) .choice:nth-of-type(3)")
	p.Click(".step:nth-child(2) .choice:nth-of-type(1)")
	p.write(".step:nth-child(2) textarea", "and quickly")
	p.Click(".send")
	p.UntilText("Question 3 has no answer yet.")
	p.Screenshot("console-form-unanswered")

	p.visit("/?wait=" + w.ID)
	p.showing(w)
	p.count(".form :checked", 3)
	p.write(".step:nth-child(3) textarea", "Heron")
	p.upload("attachments", "graph.png", picture(t))
	p.has(".thumbnails img")
	p.Click(".send")
	p.wantAnswer(w, "1. Which store should sessions use?\nRedis\n\n2. Which checks?\nLint, Fuzz\nand quickly\n\n3. What name?\nHeron")

	t.Log("What was filled in stays in sight when someone else answers first.")
	w = p.home.Create(form)
	p.visit("/?wait=" + w.ID)
	p.showing(w)
	p.write(".step:nth-child(3) textarea", "Egret")
	p.home.Run(0, "answer", w.ID, "File", "Test", "Heron")
	p.UntilText("Not delivered: this wait closed")
	p.check(`[...document.querySelectorAll(".step textarea")].some((e) => e.checkVisibility() && e.value === "Egret")`)
}

func TestFormIsFilledInByKeyboard(t *testing.T) {
	p := start(t)
	w := p.home.Create(client.Prompt{Questions: []client.FormQuestion{
		{Question: "Which checks?", Multiple: true, Options: []client.Option{{Label: "Lint"}, {Label: "Test"}}},
		{Question: "Which store?", Options: []client.Option{{Label: "Redis"}, {Label: "File"}}},
	}})
	p.visit("/")
	p.showing(w)
	p.Click(".step:nth-child(1) .choice")
	p.key("\t ")
	p.check(`document.querySelectorAll(".form :checked").length === 2`)

	t.Log("What is typed after a choice goes to that question.")
	p.key("and quickly")
	p.Click(".step:nth-child(2) .choice")
	p.key("with TLS")
	p.controlEnter()
	p.wantAnswer(w, "1. Which checks?\nLint, Test\nand quickly\n\n2. Which store?\nRedis\nwith TLS")
}
