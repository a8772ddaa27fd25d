package bridge

import (
	"errors"
	"fmt"
)

var (
	// ErrNotFound means that no such wait is stored, or that the caller may not see it.
	ErrNotFound = errors.New("no such wait: check its id, or it is past the retention period")
	// ErrKeyInUse refuses a key whose live wait asks something else.
	ErrKeyInUse = errors.New("key belongs to a live wait with a different question; use a new key or cancel that wait")
	// ErrUnavailable marks a failure of the store. Nothing was confirmed, and the same request may be tried again.
	ErrUnavailable = errors.New("the store is unavailable")
	// ErrDamaged marks a stored record that cannot be decoded. It costs only that record.
	ErrDamaged = errors.New("cannot be read")
	// ErrConflict is how a Store refuses a change to a wait that has moved on.
	ErrConflict = errors.New("the wait changed meanwhile")
)

// InvalidError names the field that broke a rule, and the rule.
type InvalidError struct{ Field, Rule string }

func (e *InvalidError) Error() string { return e.Field + " " + e.Rule }

// Invalid returns an InvalidError whose rule is formatted with args.
func Invalid(field, rule string, args ...any) error {
	return &InvalidError{Field: field, Rule: fmt.Sprintf(rule, args...)}
}

// Within returns err, with its field named as a part of parent.
func Within(parent string, err error) error {
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		return &InvalidError{Field: parent + "." + invalid.Field, Rule: invalid.Rule}
	}
	return err
}

// ClosedError tells whoever came too late how the wait ended.
type ClosedError struct {
	Status Status
	Actor
	// Denied is set when the wait asked yes or no, and the answer was not yes.
	Denied bool
	// Kept is set when the late reply's text is kept in the wait's history.
	Kept bool
}

func (e *ClosedError) Error() string {
	text := "this wait is already " + string(e.Status)
	if e.By != "" {
		text += " by " + e.By
	}
	if e.Via != "" {
		text += " via " + e.Via
	}
	return text
}

func (w Wait) closedError() error {
	return &ClosedError{Status: w.Status, Actor: w.ClosedBy, Denied: w.Denied()}
}

// ForbiddenError refuses an answer because of who gave it, or where. The wait stays as it was.
type ForbiddenError struct{ Reason string }

func (e *ForbiddenError) Error() string { return e.Reason }

// The scopes of a BusyError.
const (
	ScopeGlobal  = "global"
	ScopeSession = "session"
)

// BusyError refuses a question because too many waits are open.
type BusyError struct {
	Scope string
	Limit int
	// WaitIDs lists the oldest of the open waits.
	WaitIDs []string
}

func (e *BusyError) Error() string {
	key := "limits.open_waits"
	if e.Scope == ScopeSession {
		key += "_per_session"
	}
	return fmt.Sprintf("too many waits are open (%s limit %d); answer or cancel some, or raise %s", e.Scope, e.Limit, key)
}

// FullError is how a Store refuses a change that would take an index past its cap.
type FullError struct{ Index string }

func (e *FullError) Error() string { return "index " + e.Index + " is full" }
