package api

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

const maxBlock = time.Hour

func (a *API) create(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var q client.Question
	files, err := rest.ReadRequest(w, r, a.Files.SaveOriginal, &q)
	defer a.Files.DiscardFiles(r.Context(), files...)
	if err != nil {
		return err
	}
	request, err := who.Request(q)
	if err != nil {
		return err
	}
	request.Question.Attachments = files
	ticket, err := a.Waits.Ask(r.Context(), request)
	if err != nil {
		return err
	}
	if ticket.Attached {
		return rest.OK(w, rest.ViewTicket(ticket))
	}
	return rest.Reply(w, http.StatusCreated, rest.ViewTicket(ticket))
}

func (a *API) result(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	query := r.URL.Query()
	call := bridge.Call{
		ID: cmp.Or(query.Get("call"), bridge.NewID("call")), WaitID: r.PathValue("id"),
		Caller: who.Caller(query.Get("sessionId")), Continued: query.Get("continued") == "true",
		Messages: bridge.MessageMode(query.Get("messages")), Conversation: query.Get("conversation"),
		Files: bridge.FileState(query.Get("files")), Relay: query.Get("relay") == "true",
	}
	if f := call.Files; f != "" && f != bridge.FilesSaving && f != bridge.FilesUnsaved {
		return bridge.Invalid("files", "must be saving or unsaved")
	}
	if m := call.Messages; m != "" && m != bridge.MessagesNote && m != bridge.MessagesEnd {
		return bridge.Invalid("messages", "must be note or end")
	}
	block, err := seconds(query, "wait")
	within, withinErr := seconds(query, "collectWithin")
	if err := cmp.Or(err, withinErr); err != nil {
		return err
	}
	call.Block = min(block, maxBlock)
	switch {
	case within > 0:
		call.GivesUp = time.Now().Add(within)
	case query.Has("collectWithin"), r.Method == http.MethodHead: // A HEAD reply has no body to carry an answer.
		// It is long past, since an answer that is being stored may have read the clock before this request came.
		call.GivesUp = time.Unix(0, 0)
	}

	return rest.Await(w, r, a.Calls, call, func(result bridge.Result, err error) (any, error) { return rest.ViewResult(result), err })
}

// seconds reads an optional query parameter as a length of time.
func seconds(query url.Values, name string) (time.Duration, error) {
	n, err := strconv.ParseFloat(cmp.Or(query.Get(name), "0"), 64)
	if valid := err == nil && n >= 0; !valid {
		return 0, bridge.Invalid(name, "must be a number of seconds, 0 or more")
	}
	return time.Duration(min(n, bridge.MaxTimeout.Seconds()) * float64(time.Second)), nil
}

func (a *API) abandon(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		Call string `json:"call"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	return done(w, a.Calls.Abandon(r.Context(), bridge.Call{ID: body.Call, WaitID: r.PathValue("id"), Caller: who.Caller("")}))
}

func (a *API) notify(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var n client.Notification
	files, err := rest.ReadRequest(w, r, a.Files.SaveOriginal, &n)
	defer a.Files.DiscardFiles(r.Context(), files...)
	if err != nil {
		return err
	}
	var id string
	if from := who.Asker(n.Origin); n.UndeliveredAnswer == "" {
		id, err = a.Waits.Notify(r.Context(), from, n.Title, n.Message, files...)
	} else {
		id, err = a.Waits.NotifyUndelivered(r.Context(), from, n.UndeliveredAnswer, n.Title, n.Message, files...)
	}
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, rest.Object{"ok": true, "id": id})
}

func (a *API) openThread(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body client.NewThread
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	thread, err := a.Waits.OpenThread(r.Context(), who.Asker(body.Origin), body.Title)
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, rest.Object{"thread": client.Thread(thread)})
}

func (a *API) getThread(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	thread, err := a.Waits.Thread(r.Context(), who.Caller(""), r.PathValue("id"))
	return reply(w, rest.Object{"thread": client.Thread(thread)}, threadError(err))
}

func (a *API) closeThread(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	return done(w, threadError(a.Waits.CloseThread(r.Context(), who.Caller(""), r.PathValue("id"), who.Actor(r))))
}

func threadError(err error) error {
	if errors.Is(err, bridge.ErrNotFound) {
		return rest.Refusal(http.StatusNotFound, "thread-not-found", "no such thread is open for this key; open one with POST /api/threads")
	}
	return err
}
