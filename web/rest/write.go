package rest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/slowreader"
	"github.com/askbridge/askbridge/web/client"
)

// Object is a JSON object that is built in place.
type Object = map[string]any

// OK writes a 200 reply.
func OK(w http.ResponseWriter, body any) error { return Reply(w, http.StatusOK, body) }

// Reply writes a JSON reply. It returns nil so that a handler can end with it: a
// caller that has gone cannot be told anything more.
func Reply(w http.ResponseWriter, status int, body any) error {
	_ = Send(w, status, body)
	return nil
}

// Send writes a JSON reply and reports whether it left this process.
func Send(w http.ResponseWriter, status int, body any) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		http.Error(w, "cannot encode the reply", http.StatusInternalServerError)
		return err
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Length", strconv.Itoa(data.Len()))
	w.WriteHeader(status)
	control := http.NewResponseController(w)
	defer control.SetWriteDeadline(time.Time{}) //nolint:errcheck // the connection's next request must not inherit a deadline
	_, err := slowreader.Write(w, data.Bytes(), func(deadline time.Time) error {
		_ = control.SetWriteDeadline(deadline) // A closed connection fails the write too.
		return nil
	})
	return cmp.Or(err, control.Flush())
}

// Refusal returns an error with its own status and code.
func Refusal(status int, code, message string) error {
	return &client.Error{HTTPStatus: status, Code: code, Message: message}
}

// WriteError writes the reply for an error.
func WriteError(w http.ResponseWriter, err error) {
	refusal := Translate(err)
	_ = Send(w, refusal.HTTPStatus, refusal)
}

// Translate returns the status and body that stand for an error.
func Translate(err error) *client.Error {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return refusal
	}
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok {
		return &client.Error{HTTPStatus: http.StatusBadRequest, Code: invalid.Error(), Field: invalid.Field, Rule: invalid.Rule}
	}
	if big, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &client.Error{
			HTTPStatus: http.StatusRequestEntityTooLarge, Code: "body-too-large",
			Message: fmt.Sprintf("body is over the limit of %d MiB; send less", big.Limit>>20),
		}
	}
	refusal := &client.Error{Message: err.Error()}
	closed, isClosed := errors.AsType[*bridge.ClosedError](err)
	busy, isBusy := errors.AsType[*bridge.BusyError](err)
	_, isForbidden := errors.AsType[*bridge.ForbiddenError](err)
	switch {
	case isForbidden:
		refusal.HTTPStatus, refusal.Code = http.StatusForbidden, "not-allowed"
	case isClosed:
		refusal.Status, refusal.By, refusal.Via, refusal.Denied = string(closed.Status), closed.By, closed.Via, closed.Denied
		fallthrough
	case errors.Is(err, bridge.ErrNotFound):
		refusal.HTTPStatus, refusal.Code = http.StatusNotFound, "wait-not-found"
	case isBusy:
		refusal.HTTPStatus, refusal.Code = http.StatusConflict, "busy"
		refusal.Scope, refusal.Limit, refusal.ActiveWaitIDs = busy.Scope, busy.Limit, busy.WaitIDs
	case errors.Is(err, bridge.ErrKeyInUse):
		refusal.HTTPStatus, refusal.Code = http.StatusConflict, "key-in-use"
	case errors.Is(err, bridge.ErrUnavailable):
		refusal.HTTPStatus, refusal.Code = http.StatusServiceUnavailable, "store-unavailable"
	default:
		refusal.HTTPStatus, refusal.Code = http.StatusInternalServerError, "internal-error"
	}
	return refusal
}
