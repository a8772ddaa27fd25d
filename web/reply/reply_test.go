package reply

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func TestPageSaysWhoAsksWhatAndUntilWhen(t *testing.T) {
	f := start(t)
	id, link := f.ask(retries())
	f.get(link).has(200, "shop-api", "fix/checkout-retry", "Claude Code on ada-laptop", "Payments", "<code>charge()</code>",
		"<strong>14 orders</strong>", "Recommended", "Expires in", "No answer is not approval").lacks(f.wait(id).Secret)

	_, err := f.Freeze(t.Context(), id, bridge.Actor{})
	must(t, err)
	f.get(link).has(200, "The countdown is frozen")
}

func TestDeadlineNamesWhicheverEndComesFirst(t *testing.T) {
	now := time.Date(2026, 3, 1, 23, 0, 0, 0, time.UTC)
	gone := bridge.Presence{GraceEnds: now.Add(10 * time.Minute)}
	for want, w := range map[string]bridge.Wait{
		"No deadline":                        {},
		"Expires in 0 s (22:59 UTC)":         {Deadline: now.Add(-time.Second)},
		"this closes in 5 min (23:05 UTC)":   {Deadline: now.Add(5 * time.Minute), Presence: gone},
		"Expires in 24 h (Mar 2, 23:00 UTC)": {Deadline: now.Add(24 * time.Hour)},
		"Expires in 7 days":                  {Deadline: now.Add(7 * 24 * time.Hour)},
		"this closes in 10 min (23:10 UTC)":  {Deadline: now.Add(time.Hour), Presence: gone},
	} {
		var html strings.Builder
		must(t, (&page{now: now, wait: w}).deadline().Render(&html))
		if got := regexp.MustCompile(`<.*?>`).ReplaceAllString(html.String(), ""); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestEveryPageKeepsTheTokenToItself(t *testing.T) {
	f := start(t)
	_, link := f.ask(retries())
	for _, r := range []response{f.get(link), f.get(link + "x"), f.submit(link, bridge.Answer{Text: "go"})} {
		for name, want := range map[string]string{
			"Referrer-Policy": "same-origin", "Cache-Control": "no-store", "X-Robots-Tag": "noindex", "Content-Security-Policy": "default-src 'none'; style-src 'sha256-",
		} {
			if got := r.Header().Get(name); !strings.HasPrefix(got, want) {
				t.Errorf("the %d reply's %s is %q", r.Code, name, got)
			}
		}
		r.lacks(strings.TrimPrefix(link, f.url))
	}
}

func TestFetchingChangesNothing(t *testing.T) {
	f := start(t)
	id, link := f.ask(migration())
	fetch := func() {
		before := f.wait(id).Version
		f.get(link + "?options=Yes&message=yes&check=1").has(200)
		f.do(http.MethodHead, link, nil).has(200)
		if w := f.wait(id); w.Version != before || w.Collected() {
			t.Errorf("the wait changed: %+v", w)
		}
	}
	fetch()
	f.answerInChat(id, bridge.Answer{Text: "no"})
	fetch()
}

type unreadBody struct{ t *testing.T }

func (b unreadBody) Read([]byte) (int, error) {
	b.t.Error("the body was read")
	return 0, http.ErrBodyNotAllowed
}

func TestOnlyTheWaitsOwnAnsweringTokenGetsItsBodyRead(t *testing.T) {
	f := start(t)
	id, link := f.ask(migration())
	other, otherLink := f.ask(retries())
	for target, status := range map[string]int{
		link[:len(link)-1]:                       404,
		f.url + "/r/" + id:                       404,
		strings.Replace(otherLink, other, id, 1): 404,
		f.link(id, bridge.Link{ReadOnly: true}):  403,
	} {
		for _, accept := range []string{"text/html", "*/*"} {
			f.do(http.MethodPost, target, unreadBody{t}, "Accept", accept).has(status)
		}
		if status == 404 {
			f.get(target).has(404, "This link leads nowhere").lacks("migration")
		}
	}
	if !f.wait(id).Open() {
		t.Error("the wait closed")
	}
}

func TestReadOnlyLinkShowsTheWaitWithNoForm(t *testing.T) {
	f := start(t)
	id, _ := f.ask(retries())
	link := f.link(id, bridge.Link{Channel: "team", ReadOnly: true})
	f.get(link).has(200, "14 orders", "Queue it for review", "This link only reads").lacks("<form", "<button")
	f.postJSON(link, `{"message":"go"}`).has(403, "read-only-link")
	for entry, err := range f.Entries(t.Context()) {
		must(t, err)
		if entry.Type == bridge.EventRefused && entry.WaitID == id {
			return
		}
	}
	t.Error("the refusal is not in the log")
}

func TestNotificationLinkShowsItsText(t *testing.T) {
	f := start(t)
	id, err := f.Notify(t.Context(), shop(), "Deploy <done>", "All **12** nodes are up.")
	must(t, err)
	link := f.link(id, bridge.Link{Channel: "iphone"})
	f.get(link).has(200, "Deploy &lt;done&gt;</h1>", "<strong>12</strong>").lacks("<form", "dock")
	f.submit(link, bridge.Answer{Text: "thanks"}).has(404, "takes no answer", "thanks")
}

func TestProgramsGetJSON(t *testing.T) {
	for contentType, body := range map[string]string{
		"application/json":                  `{"options":["yes"],"message":"go"}`,
		"application/x-www-form-urlencoded": url.Values{"options": {"Yes"}, "message": {"go"}}.Encode(),
	} {
		f := start(t)
		id, link := f.ask(migration())
		f.postJSON(link, `{"options":["Maybe"]}`).has(400, `"field":"options"`)
		f.do(http.MethodPost, link, strings.NewReader(body), "Content-Type", contentType).has(200, `{"ok":true}`)
		if w := f.wait(id); !w.Approved() || w.Answer.Text != "go" || w.ClosedBy != (bridge.Actor{By: "reply link", Via: "iphone"}) {
			t.Errorf("%s gave %+v by %+v", contentType, w.Answer, w.ClosedBy)
		}
		f.postJSON(link, `{"message":"no"}`).has(404, `"status":"answered"`, `"by":"reply link"`, `"via":"iphone"`)
	}
}

func TestSavedPageRefreshesOnlyUntilReceivedOrTired(t *testing.T) {
	f := start(t)
	id, link := f.ask(migration())
	next, loads := f.submit(link, bridge.Answer{Selected: []string{"Yes"}}).has(303).Header().Get("Location"), 0
	for ; next != "" && loads < 100; loads++ {
		_, next, _ = strings.Cut(f.get(link+next).has(200, "Saved", "Check again").Header().Get("Refresh"), "url=")
	}
	if loads != maxChecks+1 {
		t.Errorf("the page loaded %d times", loads)
	}
	f.collect(id)
	if refresh := f.get(link+"?check=1").has(200, "Received by the agent").Header().Get("Refresh"); refresh != "" {
		t.Errorf("a received answer refreshes: %s", refresh)
	}
}

func TestDoubleTapIsOneAnswerButAChangeOfMindIsLate(t *testing.T) {
	f := start(t)
	_, link := f.ask(migration())
	yes := bridge.Answer{Selected: []string{"Yes"}, Attachments: []bridge.Attachment{{Name: "a.png", Data: picture(t)}}}
	f.submit(link+"?form=A", yes).has(303)
	f.submit(link+"?form=A", yes).has(303)
	f.submit(link+"?form=A", bridge.Answer{Selected: []string{"No"}}).has(404, "Not delivered")
	f.submit(link+"?form=B", yes).has(404, "Not delivered")
}

func TestLateVisitAndLatePostSayHowTheWaitEnded(t *testing.T) {
	f := start(t)
	late := bridge.Answer{Text: "500 <careful> words"}
	kept := []string{"Not delivered", "500 &lt;careful&gt; words"}

	id, link := f.ask(retries())
	f.answerInChat(id, bridge.Answer{Text: "Leave it."})
	f.get(link).has(200, "Already answered", "By Grace via team", "Leave it.").lacks("<form")
	f.submit(link, late).has(404, append(kept, "By Grace via team")...)

	id, link = f.ask(migration())
	must(t, f.Cancel(t.Context(), bridge.Caller{}, id, bridge.Actor{By: "operator", Via: "console"}))
	f.submit(link, late).has(404, append(kept, "Canceled", "By operator via console")...)

	ticket, err := f.Ask(t.Context(), bridge.Request{Question: regions(), Timeout: new(time.Nanosecond)})
	must(t, err)
	f.submit(f.link(ticket.WaitID, bridge.Link{}), late).has(404, append(kept, "Expired with no answer", "Nothing was approved")...)
}

func TestRefusedFileNeverCostsTheText(t *testing.T) {
	f := start(t)
	id, link := f.ask(backoff())
	bad := bridge.Attachment{Name: "notes.png"}
	f.submit(link, bridge.Answer{Attachments: []bridge.Attachment{bad}}).has(400, "Not delivered", "notes.png: it is empty", "<form")

	huge := bridge.Attachment{Name: "huge.png", Data: make([]byte, bridge.MaxFileBytes+1024)}
	r := f.submit(link, bridge.Answer{Text: "30 s", Attachments: []bridge.Attachment{bad, huge, {Name: "good.png", Data: picture(t)}}})
	r.has(200, "Saved", "Sent without these files", "notes.png: ", "huge.png: it is over 50 MiB", ">good.png<")
	if a := f.wait(id).Answer; a.Text != "30 s" || len(a.Attachments) != 1 || r.Header().Get("Refresh") != "" {
		t.Errorf("the answer is %+v, and the page refreshes with %q", a, r.Header().Get("Refresh"))
	}
}

func TestAnswerThatCannotBeTakenComesBackInTheForm(t *testing.T) {
	f := start(t)
	id, link := f.ask(regions())
	f.submit(link, bridge.Answer{Text: " "}).has(400, "The answer was empty", "<form")
	f.submit(link, bridge.Answer{Text: "mine", Selected: []string{"mars"}}).has(400, "only labels", "mine</textarea>")
	f.submit(link, bridge.Answer{Text: strings.Repeat("a", bridge.MaxText) + "z"}).has(400, "the most is", "az</textarea>")

	flood := bridge.Answer{Text: "mine"}
	for i := range 1200 {
		flood.Attachments = append(flood.Attachments, bridge.Attachment{Name: fmt.Sprint(i, ".png")})
	}
	f.submit(link, flood).has(400, "mine</textarea>", "Files must be attached again")
	if !f.wait(id).Open() {
		t.Error("the wait closed")
	}
}

func TestStoreThatIsDownNeverCostsTheText(t *testing.T) {
	f := start(t)
	id, link := f.ask(regions())
	answer := bridge.Answer{Text: "after lunch", Selected: []string{"us-east"}}

	f.store.writesFail.Store(true)
	f.submit(link, answer).has(503, "Not confirmed", "after lunch</textarea>", `value="us-east" checked`).lacks("the-store-address")
	f.store.readsFail.Store(true)
	f.submit(link, answer).has(503, "Not delivered", "after lunch</textarea>", "&amp;draft", `type="checkbox" name="options" value="us-east" checked`).lacks("the-store-address")
	f.get(link).has(503, "Unavailable for now").lacks("the-store-address")
	f.postJSON(link, `{"message":"go"}`).has(503, "store-unavailable").lacks("the-store-address")

	f.store.readsFail.Store(false)
	f.store.writesFail.Store(false)
	f.submit(link+"?draft", answer).has(200, "Not sent yet", "after lunch</textarea>", `value="us-east" checked`)
	if !f.wait(id).Open() {
		t.Error("the draft was sent")
	}
}
