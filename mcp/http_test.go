package mcp

import (
	"errors"
	"net"
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/internal/slowreader"
)

// pipeResponse is a response with no buffer between it and its client.
type pipeResponse struct{ net.Conn }

func (pipeResponse) Header() http.Header { return http.Header{} }
func (pipeResponse) WriteHeader(int)     {}
func (pipeResponse) Flush()              {}

func TestResultReachesASlowClientButNotOneThatStopsReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, client := net.Pipe()
		w, result := &httpWriter{pipeResponse{server}, t.Context(), &outbox{}}, make([]byte, 4*slowreader.Chunk)
		go func() {
			for range 4 {
				time.Sleep(slowreader.Timeout / 2)
				_, _ = client.Read(make([]byte, slowreader.Chunk))
			}
		}()
		if n, err := w.Write(result); n != len(result) || err != nil {
			t.Fatalf("a slow client got %d bytes: %v", n, err)
		}
		if _, err := w.Write(result); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("a client that has stopped reading: %v", err)
		}
	})
}
