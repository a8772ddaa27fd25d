package rest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/internal/slowreader"
)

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
