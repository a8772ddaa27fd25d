package mask

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

func TestAStreamIsMaskedWhereverItsBlocksEnd(t *testing.T) {
	key := "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n", 3) + "-----END PRIVATE KEY-----\n"
	for _, secret := range []string{"DB_PASSWORD=hunter2hunter2\n", key} {
		for _, before := range []int{8, len(secret) - 6} {
			text := strings.Repeat(".", blockBytes-before-1) + "\n" + secret + "end"
			got, err := io.ReadAll(NewReader(strings.NewReader(text)))
			if Texts(&text); err != nil || string(got) != text || !strings.Contains(text, Mark) {
				t.Errorf("it ends in %q: %v", got[min(len(got), blockBytes-before):], err)
			}
		}
	}
}

func TestAStreamInUTF16IsMaskedToo(t *testing.T) {
	rockets := "\ufeff" + strings.Repeat("🚀", 3000)
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		data, _ := binary.Append(nil, order, utf16.Encode([]rune(rockets+"\r\nDB_PASSWORD=hunter2hunter2\r\n")))
		got, err := io.ReadAll(NewReader(strings.NewReader(string(data))))
		if err != nil || string(got) != rockets+"\r\nDB_PASSWORD="+Mark+"\r\n" {
			t.Errorf("got %q: %v", strings.ReplaceAll(string(got), "🚀", ""), err)
		}
	}
}

func TestAStreamThatBreaksGivesNoHalfOfASecret(t *testing.T) {
	got, err := io.ReadAll(NewReader(io.MultiReader(strings.NewReader("ghp_0123"), iotest.ErrReader(io.ErrUnexpectedEOF))))
	if len(got) > 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %q: %v", got, err)
	}
}
