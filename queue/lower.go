package queue

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sync"
	"unicode"
	"unicode/utf8"
)

// capitals marks the runes below U+10000 that unicode.ToLower changes. It saves a binary search for all the others.
var capitals = sync.OnceValue(func() *[1 << 16]bool {
	var table [1 << 16]bool
	for r := range rune(len(table)) {
		table[r] = unicode.ToLower(r) != r
	}
	return &table
})

// toLower is bytes.ToLower for valid UTF-8. It overwrites out, and may return it. It converts
// ASCII eight bytes at a time, because bytes.ToLower would make a search two to five times as slow.
func toLower(out, text []byte) []byte {
	const each, top = 0x0101010101010101, 0x8080808080808080
	capital := capitals()
	out = append(out[:0], text...)
	for i := 0; i < len(text); {
		if text[i] < utf8.RuneSelf && i+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[i:])
			low := word &^ top
			// In upper, a byte has its top bit set if it is A to Z. Shifted to 0x20, that bit makes the letter lower case.
			upper := (low + (0x80-'A')*each) &^ (low + (0x80-'Z'-1)*each) &^ word & top
			binary.LittleEndian.PutUint64(out[i:], word|upper>>2)
			if word&top == 0 {
				i += 8
			} else {
				i += bits.TrailingZeros64(word&top) / 8
			}
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if int(r) >= len(capital) || capital[r] {
			if r = unicode.ToLower(r); utf8.RuneLen(r) != size {
				return bytes.ToLower(text) // A few letters, such as the dotted I, change their length.
			}
			utf8.EncodeRune(out[i:], r)
		}
		i += size
	}
	return out
}
