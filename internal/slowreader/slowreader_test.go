package slowreader

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestPatienceIsForEachChunk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, client := net.Pipe()
		go func() {
			for range 3 {
				time.Sleep(Timeout - time.Second)
				_, _ = client.Read(make([]byte, Chunk))
			}
		}()
		if n, err := Write(server, make([]byte, 4*Chunk), server.SetWriteDeadline); n != 3*Chunk || !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("a reader that stops after three chunks got %d bytes: %v", n, err)
		}
	})
}

func TestNothingIsWrittenWithoutADeadline(t *testing.T) {
	if n, err := Write(io.Discard, []byte("x"), func(time.Time) error { return net.ErrClosed }); n != 0 || !errors.Is(err, net.ErrClosed) {
		t.Fatalf("wrote %d bytes: %v", n, err)
	}
}
