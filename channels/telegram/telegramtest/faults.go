package telegramtest

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Download stands for the fetching of a file wherever a method is named.
const Download = "download"

// Fault is a response that says no.
type Fault struct {
	Status int
	// Description is empty for an HTML page, as from a gateway in front of Telegram.
	Description string
	RetryAfter  int
	movedTo     int64
	lost        bool
}

// LostReply carries out the call, and then drops the connection.
func LostReply() Fault { return Fault{lost: true} }

// TooManyRequests is a 429.
func TooManyRequests(seconds int) Fault {
	return Fault{Status: http.StatusTooManyRequests, Description: fmt.Sprintf("Too Many Requests: retry after %d", seconds), RetryAfter: seconds}
}

// Restarting is the 500 of a server that will soon be back.
func Restarting() Fault {
	return Fault{Status: http.StatusInternalServerError, Description: "Internal Server Error: restart"}
}

// Conflict is the 409 that a poll gets when a newer one arrives.
func Conflict() Fault {
	return Fault{Status: http.StatusConflict, Description: "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"}
}

// BadRequest is a 400.
func BadRequest(reason string) Fault {
	return Fault{Status: http.StatusBadRequest, Description: "Bad Request: " + reason}
}

func refuse(reason string, args ...any) *Fault { return new(BadRequest(fmt.Sprintf(reason, args...))) }

func (f Fault) write(w http.ResponseWriter) {
	body := object{"ok": false, "error_code": f.Status, "description": f.Description}
	if f.RetryAfter > 0 {
		body["parameters"] = object{"retry_after": f.RetryAfter}
		w.Header().Set("Retry-After", strconv.Itoa(f.RetryAfter))
	}
	if f.movedTo != 0 {
		body["parameters"] = object{"migrate_to_chat_id": f.movedTo}
	}
	if f.Description == "" {
		http.Error(w, "<html>"+http.StatusText(f.Status)+"</html>", f.Status)
		return
	}
	writeJSON(w, f.Status, body)
}

// Fail gives the next calls of a method these faults, one each.
func (s *Server) Fail(method string, faults ...Fault) {
	s.change(func() { s.faults[method] = append(s.faults[method], faults...) })
}

// Pass lets the next n calls of a method work, ahead of any fault that is set after it.
func (s *Server) Pass(method string, n int) { s.Fail(method, make([]Fault, n)...) }

// Hang leaves new calls of a method open and unanswered until release is called.
func (s *Server) Hang(method string) (release func()) {
	released := make(chan struct{})
	s.change(func() { s.hangs[method] = released })
	return sync.OnceFunc(func() { close(released) })
}

// Calls returns how many calls of a method have arrived, whatever became of them.
func (s *Server) Calls(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[method]
}

// WaitCalls blocks until at least n calls of a method have arrived.
func (s *Server) WaitCalls(method string, n int) {
	s.t.Helper()
	s.await(fmt.Sprintf("%d calls of %s", n, method), func() bool { return s.calls[method] >= n })
}

// Advance moves the fake's clock, by which updates and taps grow old.
func (s *Server) Advance(d time.Duration) { s.change(func() { s.ahead += d }) }

// Forbid makes a chat refuse the bot with a 403, such as "bot was blocked by the user",
// until someone writes there.
func (s *Server) Forbid(chatID int64, reason string) {
	s.change(func() { s.chats[chatID].forbidden = reason })
}

// interfere counts a call, and applies any hang or fault that the test has set for it.
func (s *Server) interfere(ctx context.Context, method string) (fault *Fault) {
	var released chan struct{}
	s.change(func() {
		s.calls[method]++
		released = s.hangs[method]
		if next := s.faults[method]; len(next) > 0 {
			fault, s.faults[method] = &next[0], next[1:]
		}
	})
	if released != nil {
		select {
		case <-released:
		case <-ctx.Done():
			panic(http.ErrAbortHandler)
		}
	}
	return fault
}
