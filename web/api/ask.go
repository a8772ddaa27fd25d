package api

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	maxBlock          = time.Hour
	maxTimeoutSeconds = int64(bridge.MaxTimeout / time.Second)
)

func (a *API) create(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var q client.Question
	if err := rest.ReadJSON(w, r, &q); err != nil {
		return err
	}
	request := bridge.Request{
		Question: rest.Question(q.Prompt),
		Asker:    who.Asker(q.Origin), Key: q.Key, Attended: q.Attended, Overtime: q.Overtime, Call: q.Call,
	}
	var err, defaultErr error
	request.Timeout, err = timeout("timeoutSeconds", q.TimeoutSeconds)
	request.DefaultTimeout, defaultErr = timeout("defaultTimeoutSeconds", q.DefaultTimeoutSeconds)
	if err := cmp.Or(err, defaultErr); err != nil {
		return err
	}
	ticket, err := a.Waits.Ask(r.Context(), request)
	if err != nil {
		return err
	}
	status := http.StatusCreated
	if ticket.Attached {
		status = http.StatusOK
	}
	return rest.Reply(w, status, client.Created{Wait: rest.View(*ticket.Wait), Attached: ticket.Attached, Earlier: ticket.Earlier != nil})
}

func timeout(field string, seconds *int64) (*time.Duration, error) {
	switch {
	case seconds == nil:
		return nil, nil
	case *seconds < 0 || *seconds > maxTimeoutSeconds:
		return nil, &bridge.InvalidError{Field: field, Rule: fmt.Sprintf("must be from 1 to %d, or 0 for never", maxTimeoutSeconds)}
	}
	return new(time.Duration(*seconds) * time.Second), nil
}

func (a *API) result(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	query := r.URL.Query()
	call := bridge.Call{
		ID: cmp.Or(query.Get("call"), bridge.NewID("call")), WaitID: r.PathValue("id"),
		Caller: who.Caller(query.Get("sessionId")), Continued: query.Get("continued") == "true",
	}
	block, err := seconds(query, "wait")
	within, withinErr := seconds(query, "collectWithin")
	if err := cmp.Or(err, withinErr); err != nil {
		return err
	}
	call.Block = min(block, maxBlock)
	// A HEAD reply has no body to carry an answer.
	if query.Has("collectWithin") || r.Method == http.MethodHead {
		call.GivesUp = time.Now().Add(within - time.Millisecond)
	}

	return rest.Await(w, r, a.Calls, call, func(result bridge.Result, err error) (any, error) { return rest.ViewResult(result), err })
}

// seconds reads an optional query parameter as a length of time.
func seconds(query url.Values, name string) (time.Duration, error) {
	n, err := strconv.ParseFloat(cmp.Or(query.Get(name), "0"), 64)
	if valid := err == nil && n >= 0; !valid {
		return 0, &bridge.InvalidError{Field: name, Rule: "must be a number of seconds, 0 or more"}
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
	if err := rest.ReadJSON(w, r, &n); err != nil {
		return err
	}
	id, err := a.Waits.Notify(r.Context(), who.Asker(n.Origin), n.Title, n.Message)
	if err != nil {
		return err
	}
	return rest.Reply(w, http.StatusCreated, rest.Object{"ok": true, "id": id})
}
