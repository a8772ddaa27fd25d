package images

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
)

func TestHeavyPNGBecomesJPEGOnWhiteOfFallingQuality(t *testing.T) {
	heavy := image.NewRGBA(image.Rect(0, 0, 64, 64))
	_, _ = rand.NewChaCha8([32]byte{}).Read(heavy.Pix)
	for i := 3; i < len(heavy.Pix); i += 4 {
		heavy.Pix[i] = 255
	}
	clear(heavy.Pix[:32*heavy.Stride])

	f, data, err := encode(heavy, false, MaxBytes)
	if err != nil || f.mediaType != pngType {
		t.Fatalf("with room, it became %s: %v", f.name, err)
	}
	for range 4 {
		limit := len(data) - 1
		if f, data, err = encode(heavy, false, limit); err != nil || f.mediaType != jpegType || len(data) > limit {
			t.Fatalf("in %d bytes it became a %s of %d: %v", limit, f.name, len(data), err)
		}
		m, err := f.decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		if r, _, _, _ := m.At(0, 0).RGBA(); r < 0xf000 {
			t.Errorf("it has %v where it was transparent", m.At(0, 0))
		}
	}
	if _, _, err := encode(heavy, false, len(data)-1); err == nil {
		t.Error("it went below the lowest quality")
	}
}
