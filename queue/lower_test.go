package queue

import (
	"bytes"
	"strings"
	"testing"
)

func TestEveryRuneIsLoweredAsByTheStandardLibrary(t *testing.T) {
	for r := range rune(0x1ffff) {
		text := []byte("@AZ[" + string(r) + "`az{ AND" + string(r))
		if got, want := toLower(nil, text), bytes.ToLower(text); !bytes.Equal(got, want) {
			t.Fatalf("%q is lowered to %q, want %q", text, got, want)
		}
	}
}

func BenchmarkLower(b *testing.B) {
	for name, line := range map[string]string{
		"English": "It took 41 s on staging — shall I go on? ", "Russian": "Миграция заняла 41 с. Продолжать? ", "Chinese": "迁移用了 41 秒，要继续吗？",
	} {
		text, scratch := []byte(strings.Repeat(line, 1024/len(line))), []byte(nil)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scratch = toLower(scratch, text)
			}
		})
	}
}
