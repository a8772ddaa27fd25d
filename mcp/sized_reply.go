package mcp

import (
	"net/http"
	"strconv"
)

// sizedReply gives a JSON reply, which the library writes in one piece, a Content-Length. With none, a reply that is flushed
// ends only when its handler does. A server that died before then would leave the client unable to read a result that counts as written.
type sizedReply struct {
	http.ResponseWriter
	// status is held back until the length is known.
	status int
}

func (w *sizedReply) WriteHeader(status int) {
	if w.Header().Get("Content-Type") == "application/json" {
		w.status = status
	} else {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *sizedReply) Write(body []byte) (int, error) {
	if w.status != 0 {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		w.ResponseWriter.WriteHeader(w.status)
		w.status = 0
	}
	return w.ResponseWriter.Write(body)
}

func (w *sizedReply) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
