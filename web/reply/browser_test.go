package reply

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/browsertest"
)

var browser browsertest.Browser

func TestMain(m *testing.M) {
	defer browser.Close()
	m.Run()
}

// phone runs no script.
func phone(t *testing.T) *browsertest.Page {
	page := browser.Start(t)
	page.Phone()
	page.DisableScripts()
	return page
}

func screenshots(page *browsertest.Page, name string) {
	for _, scheme := range []browsertest.Scheme{browsertest.Dark, browsertest.Light} {
		page.ColorScheme(scheme)
		page.Screenshot(fmt.Sprintf("reply-%s-%s", name, scheme))
	}
}

func attach(t *testing.T, page *browsertest.Page, name string, data []byte) {
	attachIn(t, page, "[type=file]", name, data)
}

func attachIn(t *testing.T, page *browsertest.Page, field, name string, data []byte) {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, data, 0o600))
	page.Do(chromedp.SetUploadFiles(chromedp.CSS(field), []string{path}))
}

func retries() bridge.Question {
	return bridge.Question{
		Header: "Payments",
		Text:   "How should `charge()` retry when the gateway times out?",
		Context: "A time-out hides whether the card was charged. **14 orders** were billed twice last week.\n\n" +
			"```diff\n-  return gateway.Charge(order)\n+  key := order.ID + \":charge\"\n+  return gateway.Charge(order, key)\n```",
		Options:     []string{"Retry with the same key", "Queue it for review", "Fail the checkout"},
		Recommended: []string{"Retry with the same key"},
	}
}

func migration() bridge.Question {
	return bridge.Question{
		Text: "Run this migration on production?", YesNo: true, Recommended: []string{"no"},
		Context: "```sql\n-- Nothing has read this since March.\nALTER TABLE orders DROP COLUMN legacy_total;\n```\n\n" +
			"| Table | Rows | Lock |\n|---|--:|--:|\n| orders | 4,210,388 | 2.1 s |\n| order_items | 18,904,112 | none |\n\n" +
			"- [x] Tried on staging\n- [ ] Backup from today",
	}
}

func regions() bridge.Question {
	return bridge.Question{
		Header: "Release 2.14", Text: "Which regions get the rollout today?", Multiple: true,
		Context:     "The canary has been healthy for 3 hours. Each region costs $5 or $6 an hour while both versions run.",
		Options:     []string{"eu-west", "us-east", "ap-south", "sa-east"},
		Recommended: []string{"eu-west"},
	}
}

func backoff() bridge.Question {
	return bridge.Question{
		Text: "What should the longest back-off be?", Placeholder: "For example: 30 seconds",
		Context: "Attempt $n$ waits\n$$\nt_n = \\min\\left(c,\\; b \\cdot 2^{n}\\right), \\quad \\bar{t} = \\frac{1}{N}\\sum_{n=1}^{N} t_n\n$$\n" +
			"```go\n// delay doubles up to the cap.\nfunc delay(n int) time.Duration {\n\treturn min(limit, base<<n)\n}\n```\nSee the [runbook](https://example.com/runbook).",
	}
}

func TestEveryKindOfQuestionFitsOnePhoneScreen(t *testing.T) {
	f, page := start(t), phone(t)
	crowded := bridge.Question{Text: strings.Repeat("Long", 200), Context: strings.Repeat("```\n"+strings.Repeat("x", 300)+"\n```\n", 20), Multiple: true}
	for i := range bridge.MaxOptions {
		crowded.Options = append(crowded.Options, fmt.Sprint("Option ", i, strings.Repeat(" and more", i%9)))
	}
	for name, q := range map[string]bridge.Question{"single": retries(), "yes-no": migration(), "multiple": regions(), "text": backoff(), "crowded": crowded} {
		_, link := f.ask(q)
		page.Open(link)
		screenshots(page, name)
		faults := browsertest.Eval[[]string](page, `[
			document.documentElement.scrollWidth > 390 && "the page scrolls sideways",
			document.querySelector(".dock").scrollHeight > document.querySelector(".dock").offsetHeight && "the dock overflows",
			document.querySelector(":checked") && "a box is ticked",
			performance.getEntriesByType("resource").length && "the page loads something",
			performance.getEntriesByType("navigation")[0].decodedBodySize > 100000 && "the page is over 100 KB",
			...[...document.querySelectorAll("button.choice, .primary")].map(button => {
				const box = button.getBoundingClientRect();
				return (box.width < 340 || box.height < 44 || box.top < 422 || box.bottom > 844) && button.innerText + " is out of thumb reach";
			}),
		].filter(Boolean)`)
		if len(faults) > 0 {
			t.Errorf("%s: %q", name, faults)
		}
	}
}

func TestTapWithNoteAndPhotoSaysSavedThenReceived(t *testing.T) {
	f, page := start(t), phone(t)
	id, link := f.ask(retries())
	page.Open(link)
	page.Type("textarea", "At most three times, 谢谢")
	attach(t, page, "graph.png", picture(t))
	screenshots(page, "filled")
	page.Click("button.choice")
	page.UntilText("Saved")

	w := f.wait(id)
	if w.Message() != "Retry with the same key\n\nAt most three times, 谢谢" || len(w.Answer.Attachments) != 1 || w.Answer.Attachments[0].Type != "image/png" {
		t.Errorf("the answer is %+v", w.Answer)
	}
	f.collect(id)
	page.UntilText("Received by the agent")
	screenshots(page, "received")
}

func TestSecondPhotoJoinsTheFirstWithNoScript(t *testing.T) {
	f, page := start(t), phone(t)
	id, link := f.ask(retries())
	page.Open(link)
	attach(t, page, "front.png", picture(t))
	page.Click(".more-files summary")
	attachIn(t, page, ".more-files input", "back.png", picture(t))
	screenshots(page, "more-files")
	page.Click("button.choice")
	page.UntilText("Saved")
	if files := f.wait(id).Answer.Attachments; len(files) != 2 || files[0].Name != "front.png" || files[1].Name != "back.png" {
		t.Errorf("the files are %+v", files)
	}
}

func TestEnterNeverSendsAChoice(t *testing.T) {
	f, page := start(t), phone(t)

	// Had Enter sent anything, that answer would have won over the one that follows it.
	id, link := f.ask(migration())
	page.Open(link)
	page.Type("textarea", "wait"+kb.Enter+"for the backup")
	page.Click("#send")
	page.UntilText("This counts as no.")
	if w := f.wait(id); w.Approved() || w.Message() != "wait\nfor the backup" {
		t.Errorf("the answer is %+v", w.Answer)
	}

	id, link = f.ask(regions())
	page.Open(link)
	page.Click("[value=us-east]")
	page.Type("[value=us-east]", kb.Enter)
	page.Click("[value=sa-east]")
	page.Click("#send")
	page.UntilText("Saved")
	if got := f.wait(id).Answer.Selected; !slices.Equal(got, []string{"us-east", "sa-east"}) {
		t.Errorf("selected %q", got)
	}
}

func TestLabelThatAFormWouldMangleCanBeChosen(t *testing.T) {
	f, page := start(t), phone(t)
	label := "a \"<b>\"\r\nb\rc\x00 "
	id, link := f.ask(bridge.Question{Text: "Which?", Options: []string{label, "other"}})
	page.Open(link)
	page.Click("button.choice")
	page.UntilText("Saved")
	if got := f.wait(id).Chosen(); got != label {
		t.Errorf("chose %q", got)
	}
}

func TestLosingTheRaceKeepsTheTextOnScreen(t *testing.T) {
	f, page := start(t), phone(t)
	id, link := f.ask(migration())
	page.Open(link)
	page.Type("textarea", kb.Enter+"Take a backup first.")
	f.answerInChat(id, bridge.Answer{Selected: []string{bridge.No}})
	page.Click("[value=Yes]")
	page.UntilText("Not delivered")
	screenshots(page, "late")
	if got := browsertest.Eval[string](page, `document.querySelector("textarea").value`); got != "\nTake a backup first." {
		t.Errorf("the text is now %q", got)
	}
}

func TestTextOutlastsAnOutageInTheMiddleOfALargeUpload(t *testing.T) {
	f, page := start(t), phone(t)
	id, link := f.ask(retries())
	page.Open(link)
	page.Type("textarea", "At most three times.")
	attach(t, page, "photo.png", make([]byte, 12<<20))
	f.store.readsFail.Store(true)
	page.Click("button.choice")
	page.UntilText("Not delivered")
	screenshots(page, "outage")

	f.store.readsFail.Store(false)
	page.Click("#send")
	page.UntilText("Queue it for review")
	if !f.wait(id).Open() {
		t.Fatal("trying again answered before the person saw the question")
	}
	page.Click("button.choice")
	page.UntilText("Saved")
	if got := f.wait(id).Answer.Text; got != "At most three times." {
		t.Errorf("the text is %q", got)
	}
}

func TestAgentsMarkupIsInertInEveryField(t *testing.T) {
	f, page := start(t), browser.Start(t)
	const markup = `"></textarea></title><img src=/x><script>throw 1</script>`
	ticket, err := f.Ask(t.Context(), bridge.Request{
		Question: bridge.Question{Text: markup, Context: markup, Header: markup, Placeholder: markup, Options: []string{markup}},
		Asker:    bridge.Asker{Agent: markup, Project: markup, Branch: markup, Host: markup},
	})
	must(t, err)
	page.Open(f.link(ticket.WaitID, bridge.Link{Channel: "iphone"}))
	if n := browsertest.Eval[int](page, `document.querySelectorAll("img, script").length`) - len(scripts()); n != 0 {
		t.Errorf("the page has %d of the agent's elements", n)
	}
	if n := strings.Count(page.Text(), markup); n != 8 {
		t.Errorf("%d of 8 fields show the text:\n%s", n, page.Text())
	}
}
