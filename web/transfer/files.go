package transfer

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/askbridge/askbridge/bridge"
)

// partBytes is how much of a file goes on one line.
const partBytes = 192 << 10

// filePart is a piece of a file. It names its wait, so that a filter by that id keeps both.
type filePart struct {
	Wait   string `json:"wait"`
	ID     string `json:"id"`
	Offset int    `json:"offset"`
	Data   []byte `json:"data"`
}

// writeWait writes a wait's files, and then the wait, less any file that retention has deleted meanwhile.
func (t *Transfer) writeWait(ctx context.Context, write func(line) bool, w bridge.Wait, secrets bool) bool {
	if w = w.CloneAttachments(); !secrets {
		w.Secret = ""
	}
	outcomes := map[string]error{}
	for a := range w.Attachments() {
		if _, done := outcomes[a.ID]; !done {
			outcomes[a.ID] = writeFile(write, filePart{Wait: w.ID, ID: a.ID}, t.Files.OpenFile(ctx, *a))
		}
		if err := outcomes[a.ID]; err != nil && !errors.Is(err, bridge.ErrNotFound) {
			return false
		}
		a.Location = ""
	}
	w = w.WithoutFiles(func(a bridge.Attachment) bool { return outcomes[a.ID] != nil })
	return write(line{Wait: &w})
}

func writeFile(write func(line) bool, part filePart, content io.Reader) error {
	var data bytes.Buffer
	for ; ; part.Offset += len(part.Data) {
		data.Reset()
		if _, err := data.ReadFrom(io.LimitReader(content, partBytes)); err != nil || data.Len() == 0 {
			return err
		}
		if part.Data = data.Bytes(); !write(line{File: &part}) {
			return io.ErrClosedPipe
		}
	}
}

// heldFiles sets aside an import's files, and the waits that name them, since their lines may come in any order.
type heldFiles struct {
	spool
	parts map[partKey]place
	waits []heldWait
}

type partKey struct {
	wait, id string
	offset   int
}

type heldWait struct {
	number int
	line   place
}

func (h *heldFiles) addPart(part filePart) (err error) {
	h.parts[partKey{part.Wait, part.ID, part.Offset}], err = h.write(part.Data)
	return err
}

func (h *heldFiles) addWait(number int, text []byte) error {
	at, err := h.write(text)
	h.waits = append(h.waits, heldWait{number, at})
	return err
}

// needsParts reports whether a wait names a file whose bytes were not on its own line.
func needsParts(w bridge.Wait) bool {
	for a := range w.Attachments() {
		if a.Open == nil {
			return true
		}
	}
	return false
}

// wait reads a wait back, with Open set on each file that has all its parts.
func (h *heldFiles) wait(held heldWait) (bridge.Wait, error) {
	text, err := io.ReadAll(h.open(held.line))
	if err != nil {
		return bridge.Wait{}, err
	}
	l, err := parse(text)
	if err != nil {
		return bridge.Wait{}, err
	}
	for a := range l.Wait.Attachments() {
		var parts []place
		key := partKey{l.Wait.ID, a.ID, 0}
		for ; h.parts[key].size > 0; key.offset += h.parts[key].size {
			parts = append(parts, h.parts[key])
		}
		if key.offset == a.Size {
			a.Open = func() io.Reader { return h.open(parts...) }
		}
	}
	return *l.Wait, nil
}

// addHeldWaits stores the waits that have files, once every line has been read.
func (im *importRun) addHeldWaits(ctx context.Context) error {
	for _, held := range im.files.waits {
		w, err := im.files.wait(held)
		if err == nil {
			err = im.addWait(ctx, held.number, w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
