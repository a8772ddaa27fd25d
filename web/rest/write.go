package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/calls"
	"github.com/askbridge/askbridge/internal/netaddr"
	"github.com/askbridge/askbridge/internal/slowreader"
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

// KeepAliveEvery is how often a quiet stream should be sent a comment.
const KeepAliveEvery = 30 * time.Second

// Stream writes server-sent events. After a failed write, all later ones do nothing, and Flush reports it.
type Stream struct {
	w       http.ResponseWriter
	control *http.ResponseController
	err     error
}

// OpenStream starts a reply of server-sent events with the comment ":connected".
func OpenStream(w http.ResponseWriter) *Stream {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	s := &Stream{w: w, control: http.NewResponseController(w)}
	s.Comment("connected")
	return s
}

// EndStream tells the reader of a stream why it ends, in an event named "error".
func EndStream(w http.ResponseWriter, cause error) {
	s := &Stream{w: w, control: http.NewResponseController(w)}
	s.Event("error", Translate(cause))
	s.Flush()
}

// Comment writes a line that readers ignore.
func (s *Stream) Comment(text string) { s.write(":%s\n\n", text) }

// Event writes one event with its data as JSON.
func (s *Stream) Event(name string, data any) {
	encoded, err := json.Marshal(data)
	if err != nil {
		s.err = err
	}
	s.write("event: %s\ndata: %s\n\n", name, encoded)
}

// Flush sends what has been written, and reports whether the stream is still good.
func (s *Stream) Flush() bool {
	if s.err == nil {
		s.err = s.control.Flush()
	}
	// The connection may serve another request after this one.
	_ = s.control.SetWriteDeadline(time.Time{})
	return s.err == nil
}

func (s *Stream) write(format string, args ...any) {
	if s.err == nil {
		_ = s.control.SetWriteDeadline(time.Now().Add(slowreader.Timeout))
		_, s.err = fmt.Fprintf(s.w, format, args...)
	}
}

// Await makes a call, and replies with what view makes of its end. If the reply does not get out, the answer stays uncollected.
func Await(w http.ResponseWriter, r *http.Request, waiter *calls.Waiter, call bridge.Call, view func(bridge.Result, error) (any, error)) error {
	result, err := waiter.Result(r.Context(), call)
	reply, err := view(result.ServedBy(netaddr.BaseURL(r)), err)
	if err == nil && (r.Context().Err() != nil || Send(w, http.StatusOK, reply) != nil) {
		// If the store is down too, the answer can still be read by its id.
		_ = waiter.Abandon(context.WithoutCancel(r.Context()), call)
	}
	return err
}
