// Package slowreader writes to a reader that may be slow, and gives up on one that has stopped.
package slowreader

import (
	"io"
	"slices"
	"time"
)

const (
	// Chunk is how much a reader must take within Timeout.
	Chunk = 64 << 10
	// Timeout is given to each Chunk, so that a result with images still gets over a slow link.
	Timeout = 15 * time.Second
)

// Write writes data a Chunk at a time. Before each it calls setDeadline, whose error ends the write.
func Write(w io.Writer, data []byte, setDeadline func(time.Time) error) (written int, _ error) {
	for chunk := range slices.Chunk(data, Chunk) {
		if err := setDeadline(time.Now().Add(Timeout)); err != nil {
			return written, err
		}
		n, err := w.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
