package console

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/web/client"
)

func TestADraftOutlivesReloadAnOutageAndExpiry(t *testing.T) {
	p := start(t)
	essay := strings.Repeat("word ", 500)
	w := p.home.Create(client.Prompt{Question: "What went wrong?"})
	p.visit("/")
	p.showing(w)
	p.write("#answer", essay)
	p.visit("/")
	p.wantDraft(essay)
	p.showing(w)
	p.run("await navigator.serviceWorker.ready")

	p.server.Kill()
	p.connection("offline")
	p.Click(".send")
	p.UntilText("Not delivered")
	p.wantDraft(essay)

	p.Open(p.home.URL)
	p.UntilText("cannot be reached")
	p.wantDraft(essay)
	p.home.Serve()
	p.showing(w)
	p.wantDraft(essay)

	// A frozen countdown holds a short wait open until the text is in.
	short := p.frozen("Anything else?", 2)
	p.visit("/?wait=" + short.ID)
	p.showing(short)
	p.write("#answer", essay)
	p.home.Expect(200, "POST /api/waits/"+short.ID+"/unfreeze", "")
	p.UntilText("Not delivered: this wait closed")
	p.key("jk")
	p.Click(".send")
	p.visit("/")
	p.Click("a[href$=" + short.ID + "]")
	p.UntilText("Expired")
	p.wantDraft(essay + "jk")

	p.press("Discard")
	p.has("dialog")
	p.press("Discard")
	p.count(".dock", 0)
	p.count(".row", 1)
}

// frozen returns a wait whose countdown is stopped with at most so many seconds left.
func (p *tab) frozen(question string, seconds int64) client.Wait {
	for {
		w := p.create(client.Question{Prompt: client.Prompt{Question: question}, TimeoutSeconds: &seconds})
		if p.home.Request("POST /api/waits/"+w.ID+"/freeze", "").Status != 404 {
			return w
		}
	}
}

func TestTheServerRestartsUnderAnOpenPage(t *testing.T) {
	p := start(t)
	w := p.ask("Carry on?")
	p.visit("/")
	p.showing(w)
	p.write("#answer", "Yes, but")
	p.server.Kill()
	p.connection("offline")
	p.home.Serve()
	p.connection("good")
	p.key(" slowly")
	p.controlEnter()
	p.wantAnswer(w, "Yes, but slowly")
}

func TestAnAnswerWhoseReplyIsLostIsNotCalledUndelivered(t *testing.T) {
	p := start(t)
	p.beforeLoad(`const real = fetch;
		window.fetch = (path, init) => real(path, init).then((reply) => String(path).endsWith("/respond") ? Promise.reject(new TypeError()) : reply)`)
	w := p.ask("Ship it?")
	p.visit("/")
	p.showing(w)
	p.write("#answer", "Ship it.")
	p.Click(".send")
	p.UntilText("Answered by operator via console")
	p.count(".warning, .drafted", 0)
}

func TestAnAnswerThatComesSecondIsToldWhoWon(t *testing.T) {
	p := start(t)
	p.beforeLoad(`const real = fetch;
		window.fetch = async (path, init) => {
			if (String(path).endsWith("/respond")) await real(path, {method: "POST", body: '{"message": "Stop"}'});
			return real(path, init);
		}`)
	w := p.ask("Go on?", "Go", "Stop")
	p.visit("/")
	p.showing(w)
	p.Click(".choice")
	p.UntilText("Not delivered")
	p.UntilText("Answered by operator via api")
}

func TestAFullBrowserSaysThatTheDraftIsAtRisk(t *testing.T) {
	p := start(t)
	p.beforeLoad(`Storage.prototype.setItem = () => { throw new DOMException("full", "QuotaExceededError") }`)
	w := p.ask("Why?")
	p.visit("/")
	p.showing(w)
	p.write("#answer", "Because.")
	p.UntilText("will not store the draft")
	p.controlEnter()
	p.wantAnswer(w, "Because.")
}

func TestADraftFromAnEarlierReleaseKeepsItsImage(t *testing.T) {
	p := start(t)
	w := p.ask("What do you see?")
	p.visit("/")
	p.showing(w)
	p.upload("attachments", "graph.png", picture(t))
	p.has(".thumbnails img")
	p.run(`const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result) });
		const database = await done(indexedDB.open("askbridge")), files = database.transaction("files", "readwrite").objectStore("files");
		const [[key], [{ bytes, name, type }]] = await Promise.all([done(files.getAllKeys()), done(files.getAll())]);
		files.put(new File([bytes], name, { type }), key);
		await new Promise((resolve) => { files.transaction.oncomplete = resolve })`)
	p.visit("/")
	p.Until(`document.querySelector(".thumbnails img").naturalWidth === 64`)
}
