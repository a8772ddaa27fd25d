// Package storetest holds the sample waits and the assertions that the tests of both stores use.
package storetest

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Must returns the value, or panics with the error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal ends the test unless got and want are deeply equal.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 678901000, time.UTC)

// OpenWait returns an open wait. A higher n gives a later one.
func OpenWait(n int) bridge.Wait {
	at := epoch.Add(time.Duration(n) * time.Microsecond)
	return bridge.Wait{
		ID: fmt.Sprintf("wait_%04d", n), Status: bridge.Pending, CreatedAt: at,
		Question: bridge.Question{Text: "Ship it? 发布 🚀 <b>\x00", Options: []string{"Yes", "No"}},
		Events:   []bridge.Event{{Rev: 1, Type: bridge.EventCreated, At: at}},
	}
}

// Create stores a new wait, and returns it as stored.
func Create(t *testing.T, s bridge.Store, w bridge.Wait) bridge.Wait {
	t.Helper()
	change := bridge.NewChange(bridge.Wait{}, w, nil)
	Check(t, s.Put(t.Context(), change))
	return *change.Wait
}

// Canceled returns w, canceled an hour after it was asked.
func Canceled(w bridge.Wait) bridge.Wait {
	w.Status, w.ClosedAt = bridge.Canceled, w.CreatedAt.Add(time.Hour)
	return w
}

// LogOf returns the wait id of each entry in the log, newest first.
func LogOf(t *testing.T, s bridge.Store) (subjects []string) {
	for entry, err := range s.Log(t.Context()) {
		Check(t, err)
		subjects = append(subjects, entry.WaitID)
	}
	return subjects
}
