package console

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const annKey, bobKey, oliveKey, auditorKey = "the-key-that-ann-has", "the-key-that-bob-has", "the-key-that-olive-has", "the-key-of-an-auditor"

// watchTeam keeps the page's refused requests in window.refused, and what would have made a noise in window.told.
const watchTeam = `window.refused = []; window.told = []; { const real = fetch;
	window.fetch = (path, init) => real(path, init).then((reply) => { reply.ok || refused.push(path + " " + reply.status); return reply }) }
	document.hasFocus = () => false;
	window.Notification = {permission: "granted"};
	Object.defineProperty(navigator, "serviceWorker", {value: Object.assign(new EventTarget(), {
		register: async () => {}, getRegistration: async () => {}, ready: {showNotification: (title, {body}) => told.push(body)},
	})});`

// startTeam runs a server for two members and an operator. Each has a channel, without which nothing can be handed to them.
func startTeam(t *testing.T) *tab {
	address, _ := receiver(t, 200)
	config := []string{keys, fmt.Sprintf("auditor_key = %q", auditorKey)}
	for _, person := range [][3]string{{"ann", annKey, "member"}, {"bob", bobKey, "member"}, {"olive", oliveKey, "operator"}} {
		config = append(config, fmt.Sprintf("[people.%[1]s]\napi_key = %[2]q\nrole = %[3]q\n[channels.%[1]s-phone]\ntype = 'webhook'\nformat = 'slack'\nperson = %[1]q\nurl = %[4]q",
			person[0], person[1], person[2], address))
	}
	p := start(t, append(config, "[[rules]]\nprojects = ['prod']\napprovers = ['ann', 'olive']\napprovals = 2")...)
	p.home.Key = operatorKey
	p.beforeLoad(watchTeam)
	p.keepToasts()
	return p
}

func (p *tab) as(key string) *client.Client { return &client.Client{URL: p.home.URL, Key: key} }

func (p *tab) askAs(key string, prompt client.Prompt) client.Wait {
	p.t.Helper()
	origin := client.Origin{Conversation: "one", Client: "codex", Project: "shop", Branch: "main", Host: "dev-box"}
	w, _, err := p.as(key).Create(p.t.Context(), client.Question{Prompt: prompt, Origin: origin})
	harness.Must(p.t, err)
	return w
}

// signInAs signs in, and waits until the page is that person's and is live.
func (p *tab) signInAs(name, key string) {
	p.t.Helper()
	p.signIn(key)
	p.Until(fmt.Sprintf(`document.querySelector(".person").innerText === %q`, name))
	p.connection("good")
}

// shownOnce returns what the open dialog offers to copy, and closes it.
func (p *tab) shownOnce() string {
	p.t.Helper()
	p.has("dialog .once")
	p.check(`[...document.querySelectorAll("dialog, dialog pre")].every((e) => e.scrollWidth <= e.clientWidth)`)
	text := browsertest.Eval[string](p.Page, `[...document.querySelectorAll("dialog pre")].at(-1).textContent`)
	p.press("Done")
	return text
}

// auditPhone audits the view as on a phone, where it has the least room. The tab stays that size, which is also quicker to draw.
func (p *tab) auditPhone(name string) {
	p.t.Helper()
	p.Viewport(390, 844)
	// Each sign-out loads a new page, and most of those need no axe.
	if !browsertest.Eval[bool](p.Page, `"axe" in window`) {
		browsertest.Eval[bool](p.Page, axeSource(p.t)+"\n;true")
	}
	p.audit("phone-" + name)
	p.check(`[...document.querySelectorAll(".topbar, .topbar nav")].every((e) => e.scrollWidth <= e.clientWidth)`)
}

func TestAMemberHasOnlyWhatIsTheirs(t *testing.T) {
	p, ctx := startTeam(t), t.Context()
	_, laptopKey, err := p.as(annKey).AddKey(ctx, client.KeySpec{Name: "ann-laptop"})
	harness.Must(t, err)
	_, browserKey, err := p.as(annKey).AddKey(ctx, client.KeySpec{Name: "ann-browser", Kind: "person"})
	harness.Must(t, err)
	own := p.askAs(annKey, client.Prompt{Question: "Rename the package?"})
	bobs := p.askAs(bobKey, client.Prompt{Question: "npm test", YesNo: true, Permission: true, Scope: client.Scope{Command: "npm test", Dir: "/shop"}})
	p.Open(p.home.URL)
	p.signInAs("ann", browserKey)
	p.showing(own)
	p.count(".row", 1)
	p.count("a[href$=events]", 0)
	p.write("#answer", "Private draft")
	p.press("Hand over")
	p.choose("to", "bob")
	p.press("Hand over")
	p.Until(`document.querySelector(".sharing p").innerText === "Handed to bob"`)

	t.Log("A colleague's wait arrives without its agent, and with no grant to give.")
	harness.Must(t, p.as(bobKey).HandOver(ctx, bobs.ID, "ann"))
	p.Until(`told.join() === "npm test" && document.title === "(2) askbridge"`)
	p.count(".row", 2)
	p.press("Cancel all")
	p.UntilText("Cancel 1 of the waits")
	p.key(kb.Escape)
	p.count("dialog[open]", 0)
	p.Click("a[href$=" + bobs.ID + "]")
	p.showing(bobs)
	p.UntilText("bob handed this to you")
	p.check(`/Owner:\s+bob/.test(document.querySelector(".origin").innerText) && !document.querySelector(".origin a")`)
	p.count(".choice", 2)
	p.auditPhone("handed")
	p.Click(".choice")
	p.showing(own)

	p.press("Away")
	p.has(".away[aria-checked=true]")
	harness.Contains(t, p.home.Expect(200, "GET /api/away?person=ann", "").Body, `"away":true`)
	harness.Contains(t, p.home.Expect(200, "GET /api/away?person=bob", "").Body, `"away":false`)
	for _, view := range [][2]string{{"agents", ".row.agent"}, {"history", ".records a"}, {"sessions", ".records a"}} {
		p.Click(".topbar a[href$=" + view[0] + "]")
		p.Click(view[1])
		p.has(".reading, .timeline li")
	}

	p.press("Settings")
	p.press("Edit: Quiet hours and cover")
	p.write("[name=quietHours]", "22:00-07:00")
	p.choose("cover", "bob")
	p.auditPhone("schedule")
	p.press("Save")
	p.UntilText("Quiet 22:00-07:00")
	p.count("dialog", 0)
	p.Click("[name=covered]")
	p.has("[name=covered]:checked")
	harness.Contains(t, p.home.Expect(200, "GET /api/cover?person=ann", "").Body, `"on":true`, `"cover":"bob"`)
	p.press("Invite a machine")
	p.press("Make a code")
	harness.Contains(t, p.shownOnce(), "askbridge join http")
	p.auditPhone("you")
	p.press("Revoke: ann-laptop")
	p.press("Revoke")
	p.Until(`document.activeElement.name === "invite"`) // The server has replied, so the focus moves no more.
	p.count(".key-list li", 2)
	p.home.Expect(401, "GET /api/auth-check", "", "Authorization", "Bearer "+laptopKey)
	p.press("Add")
	call(p, input.InsertText, input.InsertTextParams{Text: "Private reply"})
	p.Until(`JSON.stringify(localStorage).includes("Private reply")`)
	p.check(`refused.length === 0 && !/bob-phone|olive|Add a channel|time-out/.test(document.querySelector("main").innerText)`)

	t.Log("A revoked key says why. The draft waits for its person, and is deleted when another comes.")
	harness.Must(t, p.home.Client().RevokeKey(ctx, "ann-browser"))
	p.UntilText("The key ann-browser was revoked by operator; ask an operator")
	p.UntilText("What you had not sent is kept")
	p.signInAs("ann", annKey)
	p.wantDraft("Private draft")
	// This ends the sign-in as an expiry would, and has the page find out.
	p.run(`fetch("/api/console/sign-out", {method: "POST"}).then(() => dispatchEvent(new Event("online")))`)
	p.signInAs("bob", bobKey)
	p.showing(own)
	p.UntilText("ann handed this to you")
	p.wantDraft("")
	p.check(`!/Private/.test(document.body.innerText) && !/Private draft/.test(JSON.stringify(localStorage))`)

	t.Log("An owner whom a rule does not name has no box, and is told who has.")
	ruled, _, err := p.as(bobKey).Create(ctx, client.Question{Prompt: client.Prompt{Question: "Migrate?", YesNo: true}, Origin: client.Origin{Project: "prod"}})
	harness.Must(t, err)
	p.press("Open waits (2)")
	p.Click("a[href$=" + ruled.ID + "]")
	p.UntilText("Waiting for ann and olive.")
	p.count(".choice, #answer", 0)
	p.home.Expect(200, "POST /api/waits/"+ruled.ID+"/respond", `{"options": ["Yes"]}`, "Authorization", "Bearer "+oliveKey)
	p.UntilText("Waiting for ann.")
}

func TestAnOperatorRunsTheTeamAndAnAuditorReadsOfIt(t *testing.T) {
	p := startTeam(t)
	p.Open(p.home.URL)
	p.signInAs("olive", oliveKey)
	anns := p.askAs(annKey, client.Prompt{Question: "For ann?"})
	p.onStage(anns)
	for _, news := range [][2]string{{annKey, "News for ann"}, {oliveKey, "News for olive"}} {
		_, err := p.as(news[0]).Notify(t.Context(), client.Notification{Message: news[1]})
		harness.Must(t, err)
	}
	p.Until("told.length > 0")
	p.askAs(oliveKey, client.Prompt{Question: "For olive?"})
	p.count(".row", 2)
	p.Until(`told.join() === "News for olive,For olive?" && document.title === "(1) askbridge"`)
	p.press("Cancel all")
	p.UntilText("Some belong to colleagues: ann.")
	p.press("Keep")

	p.press("Settings")
	p.press("Add a colleague")
	p.write("dialog [name=name]", "cy")
	p.key(kb.Enter)
	p.has("dialog .once")
	p.auditPhone("welcome") // An invitation and a new key are shown in the same dialog.
	cy := p.as(regexp.MustCompile(`abk_[\w-]+`).FindString(p.shownOnce()))
	wantRole := func(status int, role string) {
		t.Helper()
		harness.Contains(t, p.home.Expect(status, "GET /api/auth-check", "", "Authorization", "Bearer "+cy.Key).Body, role)
	}
	wantRole(200, "member")
	p.press("Edit: cy")
	p.choose("role", "operator")
	p.press("Save")
	p.count("dialog", 0)
	wantRole(200, "operator")
	if people := p.home.Expect(200, "GET /api/people", "").Body; strings.Contains(people, "timeZone") {
		t.Errorf("a change of role gave cy this browser's time zone: %s", people)
	}

	t.Log("Someone who has lost their key gets another.")
	p.press("Revoke: cy")
	p.press("Revoke")
	p.Until(`document.activeElement.name === "invite"`) // The server has replied.
	wantRole(401, "revoked")
	p.count(`[aria-label^="New key"]`, 1)
	p.press("New key: cy")
	cy.Key = p.shownOnce()
	wantRole(200, "operator")
	p.count("dialog", 0)
	p.has(`[aria-label="Revoke: cy"]`)
	p.run(`document.querySelector(".people").scrollIntoView()`)
	p.auditPhone("people")

	p.press("Add a channel")
	p.Until(`[...document.querySelector("[name='key.person']").options].map((o) => o.text).join() === "Shared,ann,bob,cy,olive"`)
	p.press("Cancel")
	p.press("Remove: cy")
	p.press("Remove")
	p.Until(`document.activeElement.name === "add-person"`) // The server has replied.
	p.count(".people li", 3)
	wantRole(401, "unauthorized")
	p.check("refused.length === 0")

	p.press("Sign out")
	p.signIn(auditorKey)
	p.UntilText("For olive?")
	p.count(".log a", 0) // An auditor cannot open a wait.
	p.choose("changes", "true")
	p.UntilText("Person removed")
	p.UntilText("role: member → operator")
	p.count(".topbar nav a", 2)
	p.auditPhone("auditor")
	p.check(`/person_added/.test(window.log = await (await fetch(document.querySelector("[download]").href)).text()) && !/wait_created/.test(log)`)
	p.press("Settings")
	p.UntilText("Signed in as an auditor")
	p.check(`refused.length === 0 && document.querySelectorAll("main section").length === 2`)
}
