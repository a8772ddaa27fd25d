package slacktest

import (
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Download and Upload stand for the transfer of a file's bytes wherever a method is named.
const (
	Download = "download"
	Upload   = "upload"
)

// Fault is a failure to give in place of a call's result. The zero Fault is a
// reply of "ok": false with no error code.
type Fault struct {
	// Status is an HTTP status other than 200, such as 429 or 500.
	Status     int
	RetryAfter time.Duration
	// Code is an error of the Web API, such as "invalid_blocks".
	Code string
}

// Fail gives the next calls of a method, such as "chat.postMessage", one fault each.
func (s *Server) Fail(method string, faults ...Fault) {
	defer s.lock()()
	s.faults[method] = append(s.faults[method], faults...)
}

// Hang holds every call of a method until release is called.
func (s *Server) Hang(method string) (release func()) {
	defer s.lock()()
	gate := make(chan struct{})
	s.hangs[method] = gate
	return sync.OnceFunc(func() { close(gate) })
}

// Remove puts a conversation out of the bot's reach, as when its person leaves the workspace, until restore is called.
func (s *Server) Remove(conversation string) (restore func()) {
	defer s.lock()()
	s.removed[conversation] = true
	return func() {
		defer s.lock()()
		delete(s.removed, conversation)
	}
}

// LimitRates refuses calls beyond each method's published rate. Slack does not
// publish the burst that it allows on top, so the test chooses one.
func (s *Server) LimitRates(burst int) {
	defer s.lock()()
	s.burst = burst
}

// Calls returns how often a method has been called, whatever the outcome.
func (s *Server) Calls(method string) int {
	defer s.lock()()
	return s.calls[method]
}

// WaitCalls waits until n calls of a method have arrived.
func (s *Server) WaitCalls(method string, n int) {
	s.t.Helper()
	s.await("calls of "+method, func() bool { return s.calls[method] >= n })
}

// admit counts a call and applies any hang or fault. It reports whether to go on.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, method string) bool {
	unlock := s.lock()
	s.calls[method]++
	gate, faults := s.hangs[method], s.faults[method]
	s.faults[method] = faults[min(1, len(faults)):]
	unlock()

	if gate != nil {
		select {
		case <-gate:
		case <-r.Context().Done():
			return false
		case <-s.closing:
			return false
		}
	}
	if len(faults) > 0 {
		faults[0].write(w)
	}
	return len(faults) == 0
}

func (f Fault) write(w http.ResponseWriter) {
	if f.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(f.RetryAfter.Seconds())))
	}
	if f.Status != 0 {
		w.WriteHeader(f.Status)
		return
	}
	writeJSON(w, object{"ok": false, "error": f.Code})
}

// overRate refuses a call that comes too soon, and reports whether it did.
func (s *Server) overRate(w http.ResponseWriter, name string, m method, args url.Values) bool {
	if s.burst == 0 {
		return false
	}
	key := name
	if name == "chat.postMessage" {
		key += args.Get("channel")
	}
	if s.limiters[key] == nil {
		s.limiters[key] = rate.NewLimiter(rate.Limit(m.perMinute)/60, s.burst)
	}
	if s.limiters[key].Allow() {
		return false
	}
	s.refusals = append(s.refusals, name+": ratelimited")
	Fault{Status: http.StatusTooManyRequests, RetryAfter: time.Second}.write(w)
	return true
}
