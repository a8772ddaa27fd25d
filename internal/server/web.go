package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/askbridge/askbridge/web/guard"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// cleanupTimeout bounds the wait for requests whose connections have been closed. Each needs one more write to the store.
	cleanupTimeout = 30 * time.Second
)

// webServer is an HTTP server that knows when its last request has ended.
type webServer struct {
	*http.Server
	connections sync.WaitGroup
}

func newWebServer(handler http.Handler, log *slog.Logger) *webServer {
	w := &webServer{}
	w.Server = &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), ConnContext: guard.ConnContext,
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				w.connections.Add(1)
			case http.StateClosed, http.StateHijacked:
				w.connections.Done()
			default:
			}
		},
	}
	return w
}

// stop lets requests finish until ctx ends, and then closes their connections. It waits for those
// too, since one whose reply is cut short needs the store to mark its answer as uncollected.
func (w *webServer) stop(ctx context.Context) error {
	_ = w.Shutdown(ctx) // What it leaves open is closed below.
	ended := make(chan struct{})
	go func() {
		w.connections.Wait()
		close(ended)
	}()
	err := w.Close()
	select {
	case <-ended:
	case <-time.After(cleanupTimeout):
		w.ErrorLog.Print("stopping with requests unfinished; an answer that they did not deliver can still be read by its id")
	}
	return err
}
