package images_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"runtime"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
	"github.com/askbridge/askbridge/images"
	"github.com/askbridge/askbridge/queue/bolt"
)

// prepared returns the result of Prepare and its pixels, having checked its type and limits.
func prepared(t testing.TB, name string, data []byte) (bridge.Attachment, image.Image) {
	t.Helper()
	got, err := images.Prepare(bridge.Attachment{Name: name, Type: "application/octet-stream", Data: data})
	if err != nil {
		t.Fatal(err)
	}
	m, kind, err := image.Decode(bytes.NewReader(got.Data))
	if err != nil || got.Type != "image/"+kind {
		t.Fatalf("labelled %s, decodes as %q: %v", got.Type, kind, err)
	}
	if size, n := m.Bounds().Size(), base64.StdEncoding.EncodedLen(len(got.Data)); max(size.X, size.Y) > 2000 || n > 5_000_000 {
		t.Fatalf("%v pixels and %d bytes in base64 are over the limits", size, n)
	}
	return got, m
}

// hue names the colour of a pixel of corners.
func hue(c color.Color) string {
	switch r, _, b, _ := c.RGBA(); {
	case r > 0xc000:
		return "R"
	case b > 0xc000:
		return "B"
	default:
		return "."
	}
}

// layout gives the corners of m in reading order.
func layout(m image.Image) string {
	right, bottom := m.Bounds().Dx()-1, m.Bounds().Dy()-1
	return hue(m.At(0, 0)) + hue(m.At(right, 0)) + hue(m.At(0, bottom)) + hue(m.At(right, bottom))
}

func TestImageWithinLimitsKeepsItsBytes(t *testing.T) {
	for _, kind := range []string{"png", "jpeg", "gif", "webp"} {
		data := encoded(t, kind, corners(2000, 8))
		if got, _ := prepared(t, "a", data); got.Type != "image/"+kind || !bytes.Equal(got.Data, data) {
			t.Errorf("%s came back changed, as %s", kind, got.Type)
		}
	}
	data := animatedWebP(100, 100)
	if got, err := images.Prepare(bridge.Attachment{Data: data}); err != nil || !bytes.Equal(got.Data, data) {
		t.Errorf("an animated WebP came back changed: %v", err)
	}
}

func TestBMPAndTIFFBecomePNG(t *testing.T) {
	for _, kind := range []string{"bmp", "tiff"} {
		got, m := prepared(t, "scan."+kind, encoded(t, kind, corners(40, 30)))
		if got.Name != "scan.png" || m.Bounds().Size() != image.Pt(40, 30) || layout(m) != "RB.." {
			t.Errorf("%s became %s, %v, with corners %s", kind, got.Name, m.Bounds(), layout(m))
		}
	}
}

func TestNameFollowsTrueType(t *testing.T) {
	photo := encoded(t, "jpeg", corners(8, 8))
	for name, want := range map[string]string{
		"photo.png":            "photo.jpg",
		"IMG_1.JPEG":           "IMG_1.JPEG",
		"":                     "image.jpg",
		"Screenshot 10.42.07":  "Screenshot 10.42.07.jpg",
		`C:\Users\me\照片.heic`:  "照片.jpg",
		"../up/two\nlines.jpg": "twolines.jpg",
	} {
		if got, _ := prepared(t, name, photo); got.Name != want {
			t.Errorf("%q is named %q, want %q", name, got.Name, want)
		}
	}
}

func TestPhotoOverEitherLimitBecomesASmallerJPEG(t *testing.T) {
	// A camera may put a second picture, or a film, after the first one's end.
	heavy := append(encoded(t, "jpeg", noise(40, 30)), make([]byte, images.MaxBytes)...)
	for want, data := range map[image.Point][]byte{{2000, 15}: encoded(t, "jpeg", noise(4400, 33)), {40, 30}: heavy} {
		if got, m := prepared(t, "photo.jpg", data); got.Type != "image/jpeg" || m.Bounds().Size() != want {
			t.Errorf("got %s, %v; want %v", got.Type, m.Bounds(), want)
		}
	}
}

// BenchmarkFullSize has the inputs that take too long to be tests under the race detector.
func BenchmarkFullSize(b *testing.B) {
	for name, c := range map[string]struct {
		data      []byte
		mediaType string
		want      image.Point
	}{
		"11 MB photo":         {encoded(b, "jpeg", noise(4400, 3300)), "image/jpeg", image.Pt(2000, 1500)},
		"9000 px screenshot":  {encoded(b, "png", corners(450, 9000)), "image/png", image.Pt(100, 2000)},
		"PNG too big to keep": {encoded(b, "png", noise(1400, 1400)), "image/jpeg", image.Pt(1400, 1400)},
	} {
		b.Run(name, func(b *testing.B) {
			if got, m := prepared(b, "", c.data); got.Type != c.mediaType || m.Bounds().Size() != c.want {
				b.Fatalf("got %s, %v", got.Type, m.Bounds())
			}
			b.ReportAllocs()
			for b.Loop() {
				_, _ = images.Prepare(bridge.Attachment{Data: c.data})
			}
		})
	}
}

func TestLongImageKeepsItsShape(t *testing.T) {
	for _, c := range []struct {
		kind       string
		size, want image.Point
	}{
		{"png", image.Pt(18, 9000), image.Pt(4, 2000)},
		{"png", image.Pt(9000, 1), image.Pt(2000, 1)},
		{"gif", image.Pt(2001, 10), image.Pt(2000, 10)},
		{"webp", image.Pt(4000, 10), image.Pt(2000, 5)},
	} {
		got, m := prepared(t, "shot", encoded(t, c.kind, corners(c.size.X, c.size.Y)))
		if got.Name != "shot.png" || m.Bounds().Size() != c.want {
			t.Errorf("a %s of %v became %s, %v", c.kind, c.size, got.Name, m.Bounds())
		}
	}
}

func TestThinLinesFadeAndDoNotVanish(t *testing.T) {
	stripes := image.NewGray(image.Rect(0, 0, 5000, 10))
	for i := 0; i < len(stripes.Pix); i += 5 {
		stripes.Pix[i] = 250
	}
	_, m := prepared(t, "", encoded(t, "png", stripes))
	for y := range 4 {
		for x := range 2000 {
			if got, want := color.GrayModel.Convert(m.At(x, y)).(color.Gray).Y, uint8(100-x%2*100); got != want {
				t.Fatalf("pixel %d,%d is %d, want %d", x, y, got, want)
			}
		}
	}
}

func TestScaledPhotoIsUpright(t *testing.T) {
	photo := encoded(t, "jpeg", corners(2016, 8))
	for orientation, want := range []string{"RB..", "RB..", "BR..", "..BR", "..RB", "R.B.", ".R.B", ".B.R", "B.R.", "RB.."} {
		for _, order := range []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian} {
			_, m := prepared(t, "", oriented(photo, order, uint16(orientation)))
			if tall := m.Bounds().Dy() == 2000; layout(m) != want || tall != (orientation >= 5 && orientation <= 8) {
				t.Errorf("orientation %d, %v: %v with corners %s, want %s", orientation, order, m.Bounds(), layout(m), want)
			}
		}
	}
}

func TestRefusalSaysWhy(t *testing.T) {
	whole := encoded(t, "png", noise(64, 64))
	for want, data := range map[string][]byte{
		"not a PNG, JPEG":         []byte("%PDF-1.7"),
		"PNG is damaged":          whole[:len(whole)/2],
		"animated WebP too large": animatedWebP(3000, 100),
		"60000 by 60000 pixels":   declaring(t, 60000, 60000),
		"send a smaller copy":     blackWebP(16384, 16384),
	} {
		if _, err := images.Prepare(bridge.Attachment{Name: "a.png", Type: "image/png", Data: data}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDeclaredHugeSizeIsRefusedBeforeDecoding(t *testing.T) {
	for _, data := range [][]byte{declaring(t, 20000, 20000), declaring(t, 100_000_000, 1)} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := images.Prepare(bridge.Attachment{Data: data})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
			t.Errorf("allocated %d bytes; error: %v", used, err)
		}
	}
}

func TestWhatCannotBecomeAnImageGoesOnAsAFile(t *testing.T) {
	store, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	service := nodetest.New(store, node.Options{PrepareImage: images.Prepare})
	ticket, err := service.Ask(t.Context(), bridge.Request{Question: bridge.Question{Text: "How does it look?"}})
	if err != nil {
		t.Fatal(err)
	}
	const heic = "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00"
	w, refused, err := service.Answer(t.Context(), ticket.WaitID, bridge.Answer{Attachments: []bridge.Attachment{
		bridge.NewFile("logo.svg", []byte("<svg/>")),
		bridge.NewFile("IMG_1.HEIC", []byte(heic)),
		bridge.NewFile("torn.png", encoded(t, "png", corners(8, 8))[:40]),
		bridge.NewFile("page.png", encoded(t, "jpeg", corners(8, 8))),
	}}, bridge.Actor{Via: "console"})
	if err != nil || len(refused) > 0 {
		t.Fatalf("refused %v, error %v", refused, err)
	}
	var got []string
	for _, a := range w.Answer.Attachments {
		got = append(got, fmt.Sprint(a.Name, " ", a.Type, " ", a.Image))
	}
	if want := "logo.svg text/plain false, IMG_1.HEIC image/heic false, torn.png image/png false, page.jpg image/jpeg true"; strings.Join(got, ", ") != want {
		t.Errorf("stored %q", got)
	}
}

func FuzzPrepare(f *testing.F) {
	for _, kind := range []string{"png", "jpeg", "gif", "webp", "bmp", "tiff"} {
		f.Add(encoded(f, kind, corners(4, 4)))
	}
	f.Add(oriented(encoded(f, "jpeg", corners(2001, 1)), binary.BigEndian, 6))
	for _, c := range taggedFiles(f, 6) {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := images.Prepare(bridge.Attachment{Data: data})
		if err != nil {
			return
		}
		config, kind, err := image.DecodeConfig(bytes.NewReader(got.Data))
		if err != nil || got.Type != "image/"+kind || max(config.Width, config.Height) > images.MaxSide {
			t.Errorf("labelled %s, reads as %s %+v: %v", got.Type, kind, config, err)
		}
	})
}
