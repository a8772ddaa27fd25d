package transfer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/roster"
)

// partBytes is how much of a file goes on one line.
const partBytes = 192 << 10

// filePart is a piece of a file. Owner is the id of its wait or message, so a filter by that id keeps both.
type filePart struct {
	Owner  string `json:"owner"`
	ID     string `json:"id"`
	Offset int    `json:"offset"`
	Data   []byte `json:"data"`
}

// writeWait writes a wait's files, and then the wait.
func (t *Transfer) writeWait(ctx context.Context, write func(line) bool, w bridge.Wait, secrets bool) bool {
	if w = w.CloneAttachments(); !secrets {
		w.Secret = ""
	}
	gone, ok := t.writeFiles(ctx, write, w.ID, w.Attachments())
	return ok && write(line{Wait: new(w.WithoutFiles(gone))})
}

// writeAgent writes the files of an agent's messages, and then the agent.
func (t *Transfer) writeAgent(ctx context.Context, write func(line) bool, agent roster.History) bool {
	for i, m := range agent.Messages {
		m.Attachments = slices.Clone(m.Attachments)
		gone, ok := t.writeFiles(ctx, write, m.ID, m.Files())
		if !ok {
			return false
		}
		agent.Messages[i].Attachments = slices.DeleteFunc(m.Attachments, gone)
	}
	return write(line{Agent: &agent})
}

// writeFiles writes each file once, and clears its Location. gone tells which of them retention has deleted meanwhile.
func (t *Transfer) writeFiles(ctx context.Context, write func(line) bool, owner string, files iter.Seq[*bridge.Attachment]) (gone func(bridge.Attachment) bool, ok bool) {
	outcomes := map[string]error{}
	for a := range files {
		if _, done := outcomes[a.ID]; !done {
			outcomes[a.ID] = writeFile(write, filePart{Owner: owner, ID: a.ID}, t.Files.OpenFile(ctx, *a))
		}
		if err := outcomes[a.ID]; err != nil && !errors.Is(err, bridge.ErrNotFound) {
			return nil, false
		}
		a.Location = ""
	}
	return func(a bridge.Attachment) bool { return outcomes[a.ID] != nil }, true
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

// files returns the files that a line names, by the id of their wait or message.
func (l line) files() map[string][]*bridge.Attachment {
	files := map[string][]*bridge.Attachment{}
	if l.Wait != nil {
		files[l.Wait.ID] = slices.Collect(l.Wait.Attachments())
	} else if l.Agent != nil {
		for _, m := range l.Agent.Messages {
			files[m.ID] = slices.AppendSeq(files[m.ID], m.Files())
		}
	}
	return files
}

// needsParts reports whether a line names a file whose bytes are on other lines.
func (l line) needsParts() bool {
	for _, files := range l.files() {
		if slices.ContainsFunc(files, func(a *bridge.Attachment) bool { return a.Open == nil }) {
			return true
		}
	}
	return false
}

// heldFiles sets aside an import's files, and the lines that name them, since they may come in any order.
type heldFiles struct {
	spool
	parts map[partKey]place
	lines []heldLine
}

type partKey struct {
	owner, id string
	offset    int
}

type heldLine struct {
	number int
	text   place
}

func (h *heldFiles) addPart(part filePart) (err error) {
	h.parts[partKey{part.Owner, part.ID, part.Offset}], err = h.write(part.Data)
	return err
}

func (h *heldFiles) addLine(number int, text []byte) error {
	at, err := h.write(text)
	h.lines = append(h.lines, heldLine{number, at})
	return err
}

// line reads a line back, with Open set on each file that has all its parts.
func (h *heldFiles) line(held heldLine) (line, error) {
	text, err := io.ReadAll(h.open(held.text))
	if err != nil {
		return line{}, err
	}
	l, err := parse(text)
	for owner, files := range l.files() {
		for _, a := range files {
			var parts []place
			key := partKey{owner, a.ID, 0}
			for ; h.parts[key].size > 0; key.offset += h.parts[key].size {
				parts = append(parts, h.parts[key])
			}
			if key.offset == a.Size {
				a.Open = func() io.Reader { return h.open(parts...) }
			}
		}
	}
	return l, err
}

// addHeldLines stores the waits and agents that have files, once every line has been read.
func (im *importRun) addHeldLines(ctx context.Context) error {
	for _, held := range im.files.lines {
		l, err := im.files.line(held)
		if err == nil && l.Wait != nil {
			err = im.addWait(ctx, held.number, *l.Wait)
		} else if err == nil {
			err = im.reportInvalid(held.number, im.addAgent(ctx, *l.Agent))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
