package mask

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"unicode/utf16"
)

// asUTF8 converts text that starts with UTF-16's byte-order mark, and leaves any other as it is.
func asUTF8(r io.Reader) (io.Reader, error) {
	source := bufio.NewReader(r)
	switch mark, err := source.Peek(2); {
	case len(mark) < 2 && err != io.EOF:
		return nil, err
	case string(mark) == "\xff\xfe":
		return &utf16Reader{source: source, order: binary.LittleEndian}, nil
	case string(mark) == "\xfe\xff":
		return &utf16Reader{source: source, order: binary.BigEndian}, nil
	}
	return source, nil
}

type utf16Reader struct {
	source  *bufio.Reader
	order   binary.ByteOrder
	decoded bytes.Buffer
}

func (r *utf16Reader) Read(p []byte) (int, error) {
	if r.decoded.Len() == 0 {
		data, err := r.source.Peek(r.source.Size())
		if len(data) < 2 {
			return 0, err
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = r.order.Uint16(data[2*i:])
		}
		// The first half of a surrogate pair waits for its second.
		if last := len(units) - 1; last > 0 && units[last]&0xfc00 == 0xd800 {
			units = units[:last]
		}
		_, _ = r.source.Discard(2 * len(units)) // They are buffered.
		r.decoded.WriteString(string(utf16.Decode(units)))
	}
	return r.decoded.Read(p)
}
