// Package reply serves the reply link: one page, with no key, on which whoever holds a wait's token reads
// the question and answers it. The page works with no script. Those in js make it live, and keep a draft.
package reply

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/waits"
	"github.com/askbridge/askbridge/web/rest"
)

// Routes returns the reply link's routes. The token in the path is their only credential.
func Routes(manager *waits.Manager, files bridge.Files, log *events.Log, rules *policy.Holder) []rest.Route {
	s := &handler{waits: manager, files: files, events: log, policy: rules}
	return []rest.Route{
		{Pattern: "GET /r/{token}", Allow: rest.Public, Handle: s.show},
		{Pattern: "GET /r/{token}/files/{file}", Allow: rest.Public, Handle: s.file},
		{Pattern: "POST /r/{token}", Allow: rest.Public, Handle: s.answer},
		{Pattern: "OPTIONS /r/{token}", Allow: rest.Public, Handle: preflight},
	}
}

type handler struct {
	waits  *waits.Manager
	files  bridge.Files
	events *events.Log
	policy *policy.Holder
}

// maxChecks bounds how often a page reloads itself to see if the agent has collected.
// The pause before each is a second longer than the last, so they span two minutes.
const maxChecks = 15

// open returns a page with the wait and the right that a request's token gives, or with
// neither and an error. Under a rule every link only reads, because it names nobody.
func (s *handler) open(r *http.Request) (p *page, err error) {
	p = &page{language: preferred(r.Header.Get("Accept-Language")), now: time.Now(), token: r.PathValue("token"), formID: cmp.Or(r.URL.Query().Get("form"), rand.Text())}
	p.wait, p.link, err = s.waits.OpenLink(r.Context(), p.token)
	p.link.ReadOnly = p.link.ReadOnly || len(p.wait.Quorum.Approvers) > 0
	return p, err
}

// show only reads, because link previews and virus scanners fetch the link too.
// The script names the state that it has seen, and gets no page while that holds.
func (s *handler) show(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	p, err := s.open(r)
	if err != nil {
		p.problem = p.explain(err)
		return p.write(w, status(err))
	}
	if s.findOthers(r.Context(), p); p.state() != "" && r.URL.Query().Get("seen") == p.state() {
		protect(w.Header())
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	check, _ := strconv.Atoi(r.URL.Query().Get("check"))
	p.following = check > 0
	if p.following && p.uncollected() && check <= maxChecks {
		w.Header().Set("Refresh", fmt.Sprintf("%d; url=?check=%d", check, check+1))
	}
	return p.write(w, http.StatusOK)
}

// file serves one of the wait's files. A link that only reads gets them too, as it does the page.
func (s *handler) file(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	wait, _, err := s.waits.OpenLink(r.Context(), r.PathValue("token"))
	file, missing := wait.Attachment(r.PathValue("file"))
	if err = cmp.Or(err, missing); err == nil {
		protect(w.Header())
		err = rest.ServeFile(w, r, s.files, file)
	}
	return withoutCause(err)
}

// withoutCause hides why the store is unavailable, which may name its address.
func withoutCause(err error) error {
	if errors.Is(err, bridge.ErrUnavailable) {
		return bridge.ErrUnavailable
	}
	return err
}

// answer gives a browser a page and a program JSON. Neither has its body read
// once the token is found to be wrong.
func (s *handler) answer(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	allowAnyOrigin(w)
	p, err := s.open(r)
	if err == nil && p.link.ReadOnly {
		s.events.Refuse(r.Context(), p.wait.ID, actor(p.link), "the link only reads")
		err = rest.Refusal(http.StatusForbidden, "read-only-link", "this link only reads; answer in the chat, or in the console")
	}
	if fromBrowser(r) {
		return s.submit(w, r, p, err)
	}
	if err == nil {
		err = s.respond(w, r, p.wait, p.link)
	}
	return withoutCause(err)
}

// submit takes the page's own form, given how opening its link went. Whatever stops
// the answer, the next page holds the text that was typed.
func (s *handler) submit(w http.ResponseWriter, r *http.Request, p *page, linkErr error) error {
	storeDown := errors.Is(linkErr, bridge.ErrUnavailable)
	if linkErr != nil && !storeDown {
		p.problem = p.explain(linkErr)
		return p.write(w, status(linkErr))
	}
	answer, err := s.readForm(w, r, p.wait.Question, !storeDown)
	defer s.files.DiscardFiles(r.Context(), answer.Attachments...)
	err = cmp.Or(linkErr, err)

	if err == nil && r.URL.Query().Has("draft") {
		// A draft is text on its way back into the form, after the store was down.
		p.problem = &notice{p.say("page.not_sent_yet"), p.say("page.store_back")}
	} else if err == nil {
		answer.Source = source(p.formID, answer)
		var latest bridge.Wait
		latest, p.refused, err = s.waits.Answer(r.Context(), p.wait.ID, answer, actor(p.link))
		if latest.ID != "" {
			p.wait = latest
		}
		if err == nil {
			return s.confirm(w, r, p)
		}
	}
	p.unsent = &answer
	s.findOthers(r.Context(), p)
	if err != nil && !p.closed() {
		p.problem = p.explain(err)
	}
	return p.write(w, status(err))
}

// confirm moves on to the page that follows the answer, unless files were left out:
// a page that reloads itself would remove that warning before it is read.
func (s *handler) confirm(w http.ResponseWriter, r *http.Request, p *page) error {
	if len(p.refused) > 0 {
		p.following = true
		s.findOthers(r.Context(), p)
		return p.write(w, http.StatusOK)
	}
	protect(w.Header())
	// The address is relative, so that it holds behind a proxy that adds a path.
	w.Header().Set("Location", "?check=1")
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

func actor(link bridge.Link) bridge.Actor { return bridge.Actor{By: byLink, Via: link.Channel} }

func status(err error) int {
	if err == nil {
		return http.StatusOK
	}
	return rest.Translate(err).HTTPStatus
}

// allowAnyOrigin lets a page on any site post an answer and read the outcome, as ntfy's web app does
// for its buttons. That gives the page nothing but what its token does: no cookie counts here.
func allowAnyOrigin(w http.ResponseWriter) { w.Header().Set("Access-Control-Allow-Origin", "*") }

// preflight lets a browser post JSON. It says nothing of whether the token is right.
func preflight(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	allowAnyOrigin(w)
	w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// byLink is the name under which a link's answer is stored.
const byLink = "reply link"
