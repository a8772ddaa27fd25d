package console

import (
	"fmt"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestHistoryKeepsItsFiltersInTheAddress(t *testing.T) {
	p := start(t)
	answer := func(question, session, project string) {
		w := p.create(client.Question{Prompt: client.Prompt{Question: question}, Origin: client.Origin{SessionID: session, Project: project}})
		p.home.Respond(w.ID, "done")
	}
	for i := range 26 {
		answer(fmt.Sprintf("Migrate table %d on staging?", i), "run-1", "shop")
	}
	answer("Migrate the staging blog?", "run-1", "blog")
	answer("Migrate staging again?", "run-10", "shop")
	const words = "staging project:shop migrate"
	filters := func(words, outcome, session string) {
		t.Helper()
		p.Until(fmt.Sprintf(`[...document.querySelectorAll(".filters :is(input, select)")].map((e) => e.value).join() === %q`, words+","+outcome+","+session))
	}

	p.visit("/?view=history")
	p.write("[type=search]", words)
	p.UntilText("1–25 of 27")
	p.choose("outcome", "message")
	p.choose("session", "operator\nrun-1")
	p.UntilText("1–25 of 26")
	p.press("Older")
	p.count(".records a", 1)
	p.Click(".records a")
	p.UntilText("Answered by operator via api")

	p.run("history.back()")
	p.UntilText("26–26 of 26")
	filters(words, "message", "operator\nrun-1")
	p.press("History")
	p.UntilText("1–25 of 28")
	filters("", "", "")
	p.run("history.back()")
	p.UntilText("26–26 of 26")
	filters(words, "message", "operator\nrun-1")

	p.visit("/?view=history&q=again&session=run-10&credential=operator")
	p.UntilText("1–1 of 1")
	filters("again", "", "operator\nrun-10")
	p.visit("/?view=sessions&q=RUN-10+shop")
	p.count(".records a", 1)
}

func TestHistoryShowsCorrectionsFormsAndFiles(t *testing.T) {
	p := start(t)
	origin := client.Origin{SessionID: "run", Conversation: "c", Project: "shop", Branch: "main"}
	form := p.create(client.Question{Origin: origin, Prompt: client.Prompt{Questions: []client.FormQuestion{
		{Question: "Which store should the new order service use?"}, {Question: "What name?"},
	}}})
	p.home.Run(0, "answer", form.ID, "Redis", "Heron")
	w := p.create(client.Question{Origin: origin, Prompt: client.Prompt{Question: "Which table?"}})
	p.visit("/?wait=" + w.ID)
	p.showing(w)
	p.write("main textarea", "ordrs")
	p.upload("attachments", "schema.sql", []byte("create table orders ();"))
	p.UntilText("schema.sql")
	p.controlEnter()
	p.wantAnswer(w, "ordrs")
	_, err := p.home.Client().Tell(t.Context(), w.Agent.ID, client.NewMessage{Message: "orders, sorry", About: w.ID, Correction: true})
	harness.Must(t, err)

	for _, view := range []struct {
		name, path string
		shows      []string
	}{
		{"history", "/?view=history", []string{"ordrs", "schema.sql", "Correction\norders, sorry", "What name?\nHeron"}},
		{"timeline", "/?view=sessions&session=run", []string{"ordrs", "schema.sql", "orders, sorry", "What name?\nHeron"}},
		{"corrected", "/?wait=" + w.ID, []string{"ordrs", "schema.sql", "Correction", "orders, sorry"}},
		{"answered-form", "/?wait=" + form.ID, []string{"Redis", "What name?\nHeron"}},
	} {
		p.visit(view.path)
		for _, text := range view.shows {
			p.UntilText(text)
		}
		p.Screenshot(view.name + "-1366")
		p.Viewport(390, 844)
		p.check("document.querySelector('#stage').scrollWidth <= 390")
		p.Screenshot(view.name + "-390")
		p.Viewport(1366, 768)
	}
}
