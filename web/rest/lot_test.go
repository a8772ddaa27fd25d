package rest

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// parkingServer parks each request. The channel has a value once its handler has returned.
func parkingServer(t *testing.T, lot *Lot, finish func(context.Context, http.ResponseWriter)) (string, <-chan bool) {
	parked := make(chan bool, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Guard", "kept")
		lot.Park(w, r, finish)
		parked <- true
	}))
	t.Cleanup(server.Close)
	return server.URL, parked
}

func TestParkedRequestGetsItsReplyAfterItsHandlerHasReturned(t *testing.T) {
	lot := Lot{Open: t.Context()}
	release, long := make(chan struct{}), strings.Repeat("x", 1<<20)
	url, parked := parkingServer(t, &lot, func(_ context.Context, w http.ResponseWriter) {
		<-release
		if err := Send(w, http.StatusConflict, long); err != nil {
			t.Error(err)
		}
	})
	go func() {
		<-parked
		close(release)
	}()

	reply, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil || string(body) != `"`+long+"\"\n" || reply.StatusCode != http.StatusConflict || reply.Header.Get("X-Guard") != "kept" || !reply.Close {
		t.Errorf("got %s %v with %d bytes, %v", reply.Status, reply.Header, len(body), err)
	}
	lot.Wait()
}

func TestParkedRequestEndsWhenItsCallerHangsUp(t *testing.T) {
	lot := Lot{Open: t.Context()}
	url, parked := parkingServer(t, &lot, func(ctx context.Context, _ http.ResponseWriter) { <-ctx.Done() })
	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		<-parked
		hangUp()
	}()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if _, err := http.DefaultClient.Do(request); !errors.Is(err, context.Canceled) { //nolint:bodyclose // there is no reply
		t.Fatalf("got %v, want the caller's own cancel", err)
	}
	lot.Wait()
}

func TestPanicEndsOnlyItsOwnParkedRequest(t *testing.T) {
	var log strings.Builder
	lot := Lot{Open: t.Context(), Log: slog.New(slog.NewTextHandler(&log, nil))}
	url, parked := parkingServer(t, &lot, func(context.Context, http.ResponseWriter) { panic("a bug") })
	if _, err := http.Get(url); !errors.Is(err, io.EOF) { //nolint:bodyclose // there is no reply
		t.Fatalf("got %v, want a closed connection", err)
	}
	<-parked // Wait may only follow the handlers' return, as it follows Shutdown.
	if lot.Wait(); !strings.Contains(log.String(), "a bug") {
		t.Errorf("the log has %q", &log)
	}
}

func TestClosedLotFailsAReplyThatNobodyReadsAndWaitsForItsEnd(t *testing.T) {
	open, closeLot := context.WithCancel(t.Context())
	lot := Lot{Open: open}
	var failure error
	url, parked := parkingServer(t, &lot, func(_ context.Context, w http.ResponseWriter) {
		for chunk := make([]byte, 1<<20); failure == nil; {
			_, failure = w.Write(chunk)
		}
	})
	reply, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	<-parked
	closeLot()
	if lot.Wait(); !errors.Is(failure, net.ErrClosed) {
		t.Errorf("the reply ended with %v", failure)
	}
}
