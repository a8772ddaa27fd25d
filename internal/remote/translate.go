package remote

import (
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

func fromCreated(c client.Created) bridge.Ticket {
	w := c.Wait
	ticket := bridge.Ticket{WaitID: w.ID, Session: w.SessionID, Attached: c.Attached, Deadline: client.Time(w.ExpiresAt)}
	if c.Earlier {
		ticket.Earlier = new(rest.Question(w.Prompt))
	}
	return ticket
}

func seconds(d *time.Duration) *int64 {
	if d == nil {
		return nil
	}
	return new(int64(math.Ceil(d.Seconds())))
}

func fromResult(r client.Result) bridge.Result {
	result := bridge.Result{
		WaitID: r.WaitID, Status: bridge.Status(r.Status), Overtime: r.Overtime, Undelivered: r.Undelivered,
		Answer: r.Answer, Note: r.Note, Selected: r.Selected, TypedAs: r.TypedAs,
		Approved: r.Approved, Actor: bridge.Actor{By: r.By, Via: r.Via}, Uncollected: r.Uncollected,
	}
	for _, image := range r.Images {
		result.Images = append(result.Images, bridge.Image{ID: image.ID, Name: image.Name, Type: image.MimeType, Size: image.Size, Data: image.Data})
	}
	return result
}

// translate turns a refusal back into the error that the service gave.
func translate(err error) error {
	refusal, ok := errors.AsType[*client.Error](err)
	switch {
	case absent(err), ok && refusal.HTTPStatus == http.StatusServiceUnavailable:
		return unavailableError{err}
	case !ok:
		return err
	case refusal.Field != "":
		return &bridge.InvalidError{Field: refusal.Field, Rule: refusal.Rule}
	case refusal.Status != "":
		return &bridge.ClosedError{Status: bridge.Status(refusal.Status), Actor: bridge.Actor{By: refusal.By, Via: refusal.Via}}
	case refusal.Code == "wait-not-found", refusal.Code == "thread-not-found":
		return bridge.ErrNotFound
	case refusal.Code == "busy":
		return &bridge.BusyError{Scope: refusal.Scope, Limit: refusal.Limit, WaitIDs: refusal.ActiveWaitIDs}
	default:
		return err
	}
}

// unavailableError matches bridge.ErrUnavailable, and keeps the words of its cause.
type unavailableError struct{ error }

func (unavailableError) Is(target error) bool { return target == bridge.ErrUnavailable }
