package reply

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/browsertest"
)

func release() bridge.Question {
	return bridge.Question{Text: "Three things before the release", Context: "The canary has been healthy for **3 hours**.", Steps: []bridge.Step{
		{Header: "Store", Text: "Which store should sessions use?", Options: []bridge.Option{
			{Label: "Redis", Description: "Shared by all nodes, and one more service to run."}, {Label: "File", Description: "Fine for <one> node."},
		}},
		{Text: "Which checks must pass?", Multiple: true, Options: []bridge.Option{{Label: "Lint"}, {Label: "Test"}, {Label: "Fuzz"}}},
		{Text: "What should the release be called?"},
	}}
}

func TestFormIsOnePageThatGoesOnFromChatAndKeepsWhatWasFilledIn(t *testing.T) {
	f, page := start(t), phone(t)
	id, link := f.ask(release())
	f.answerInChat(id, bridge.Answer{ForStep: 1, Selected: []string{"File"}})
	page.Open(link)
	page.UntilText("Fine for <one> node.")
	if browsertest.Eval[bool](page, `document.documentElement.scrollWidth > 390 || !document.querySelector("[value=File]").checked`) {
		t.Error("the page scrolls sideways, or lacks the answer from the chat")
	}
	page.Click("[value=Lint]")
	page.Click("[value=Fuzz]")
	screenshots(page, "form")
	page.Click("#send")
	page.UntilText("Question 3 has no answer yet")

	page.Click(`[type=radio][value=""]`)
	page.Type(`[name="answers[0].message"]`, "Postgres")
	page.Type(`[name="answers[2].message"]`, "Heron")
	page.Click("#send")
	page.UntilText("Saved")
	screenshots(page, "form-saved")
	want := "1. Which store should sessions use?\nPostgres\n\n2. Which checks must pass?\nLint, Fuzz\n\n3. What should the release be called?\nHeron"
	if got := f.wait(id).Message(); got != want {
		t.Errorf("the answer is %q", got)
	}
}

func TestLinkTakesOnlyTheWholeOfAForm(t *testing.T) {
	f := start(t)
	id, link := f.ask(release())
	f.get(f.link(id, bridge.Link{ReadOnly: true})).has(200, "Which checks must pass?", "This link only reads").lacks("<form", "<button")
	f.postJSON(link, `{"options": ["Redis"]}`).has(400, "each of this form's 3 questions")
	f.postJSON(link, `{"answers": [{"options": ["Lint"]}, {"options": ["Lint"]}, {"message": "x"}]}`).has(400, "answers[0].options")
	f.postJSON(link, `{"answers": [{"options": ["Redis"]}, {"message": "lint, test"}, {"message": "Heron"}]}`).has(200)

	late := url.Values{"answers[0].message": {"a"}, "answers[1].message": {"b"}, "answers[2].message": {"Too slow"}}
	f.do(http.MethodPost, link, strings.NewReader(late.Encode()), "Accept", "text/html", "Content-Type", "application/x-www-form-urlencoded").
		has(404, "Not delivered", "Too slow</textarea>", "Lint, Test")
}
