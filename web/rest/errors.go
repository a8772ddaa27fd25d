package rest

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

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
	refusal := &client.Error{HTTPStatus: http.StatusInternalServerError, Code: "internal-error", Message: err.Error()}
	closed, isClosed := errors.AsType[*bridge.ClosedError](err)
	busy, isBusy := errors.AsType[*bridge.BusyError](err)
	switch {
	case errors.As(err, new(*bridge.ForbiddenError)):
		refusal.HTTPStatus, refusal.Code = http.StatusForbidden, "not-allowed"
	case isClosed:
		refusal.Status, refusal.By, refusal.Via, refusal.Denied = string(closed.Status), closed.By, closed.Via, closed.Denied
		fallthrough
	case errors.Is(err, bridge.ErrNotFound):
		refusal.HTTPStatus, refusal.Code = http.StatusNotFound, "wait-not-found"
	case errors.Is(err, bridge.ErrNoAgent):
		refusal.HTTPStatus, refusal.Code = http.StatusNotFound, "agent-not-found"
	case isBusy:
		refusal.HTTPStatus, refusal.Code = http.StatusConflict, "busy"
		refusal.Scope, refusal.Limit, refusal.ActiveWaitIDs = busy.Scope, busy.Limit, busy.WaitIDs
	case errors.Is(err, bridge.ErrKeyInUse):
		refusal.HTTPStatus, refusal.Code = http.StatusConflict, "key-in-use"
	case errors.Is(err, bridge.ErrUnavailable):
		refusal.HTTPStatus, refusal.Code = http.StatusServiceUnavailable, "store-unavailable"
	}
	return refusal
}

// Cause undoes Translate. A refusal that stands for no error of the bridge is returned as it is.
func Cause(refusal *client.Error) error {
	switch {
	case refusal.Field != "":
		return &bridge.InvalidError{Field: refusal.Field, Rule: refusal.Rule}
	case refusal.Status != "":
		return &bridge.ClosedError{Status: bridge.Status(refusal.Status), Actor: bridge.Actor{By: refusal.By, Via: refusal.Via}, Denied: refusal.Denied}
	case refusal.Code == "wait-not-found", refusal.Code == "thread-not-found":
		return bridge.ErrNotFound
	case refusal.Code == "agent-not-found":
		return bridge.ErrNoAgent
	case refusal.Code == "busy":
		return &bridge.BusyError{Scope: refusal.Scope, Limit: refusal.Limit, WaitIDs: refusal.ActiveWaitIDs}
	case refusal.Code == "key-in-use":
		return bridge.ErrKeyInUse
	default:
		return refusal
	}
}
