package mask

import (
	"bytes"
	"errors"
	"io"
)

// blockBytes is the most text that is masked together.
const blockBytes = 256 << 10

// NewReader returns r's text, masked. It holds one block at a time, so a secret that is
// repeated with no name is masked only in the blocks that also name it.
// UTF-16, as PowerShell writes it, comes out as UTF-8.
func NewReader(r io.Reader) io.Reader { return &reader{source: r} }

type reader struct {
	source io.Reader
	// unmasked has been read, and belongs to the next block.
	unmasked []byte
	masked   bytes.Buffer
	err      error
	started  bool
}

func (r *reader) Read(p []byte) (int, error) {
	for r.masked.Len() == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.maskBlock()
	}
	return r.masked.Read(p)
}

func (r *reader) maskBlock() {
	if !r.started {
		if r.source, r.err = asUTF8(r.source); r.err != nil {
			return
		}
		r.started = true
	}
	block := bytes.NewBuffer(r.unmasked)
	_, r.err = io.CopyN(block, r.source, int64(blockBytes-block.Len()))
	end := block.Len()
	switch {
	case r.err == nil:
		end = blockEnd(block.Bytes())
	case !errors.Is(r.err, io.EOF):
		return // Half a secret might not be recognized.
	}
	text := string(block.Next(end))
	r.unmasked = bytes.Clone(block.Bytes())
	Texts(&text)
	r.masked.WriteString(text)
}

// blockEnd returns a place in the second half of a full block that splits no secret:
// before a key that has begun and not ended, or else after a line, a field or a word.
func blockEnd(block []byte) int {
	half := len(block) / 2
	tail := block[half:]
	for _, separator := range []byte("\n, ") {
		if i := bytes.LastIndexByte(tail, separator); i >= 0 {
			tail = tail[:i+1]
			break
		}
	}
	if begin := bytes.LastIndex(tail, []byte("-----BEGIN")); begin > bytes.LastIndex(tail, []byte("-----END")) {
		return half + begin
	}
	return half + len(tail)
}
