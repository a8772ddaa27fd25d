package images_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/images"
)

// place stands for a location, wherever a file can hold one.
const place = "51,30.1N 0,7.5W"

// exif returns an orientation, and a GPS directory that names the place.
func exif(orientation byte) []byte {
	return slices.Concat(
		[]byte("MM\x00*\x00\x00\x00\x08\x00\x02"),
		[]byte{0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0},
		[]byte{0x88, 0x25, 0, 4, 0, 0, 0, 1, 0, 0, 0, 38}, make([]byte, 4),
		[]byte{0, 1, 0, 0x1c, 0, 7, 0, 0, 0, byte(len(place)), 0, 0, 0, 56}, make([]byte, 4),
		[]byte(place))
}

func xmp(orientation byte) []byte {
	return fmt.Appendf(nil, `<rdf:Description exif:GPSLatitude=%q><tiff:Orientation>%d</tiff:Orientation></rdf:Description>`, place, orientation)
}

func jpegSegment(marker byte, prefix string, content []byte) []byte {
	return slices.Concat(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(2+len(prefix)+len(content))), []byte(prefix), content)
}

func pngChunk(kindAndPrefix string, content []byte) []byte {
	named := append([]byte(kindAndPrefix), content...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(named)-4)), named...), crc32.ChecksumIEEE(named))
}

// extendedWebP returns a black picture of 40 by 20 in the layout that has room for metadata.
func extendedWebP(flags byte, kind string, content []byte) []byte {
	file := append(riff("VP8X", []byte{flags, 0, 0, 0, 39, 0, 0, 19, 0, 0}), blackWebP(40, 20)[12:]...)
	if kind != "" {
		file = slices.Concat(file, riff(kind, content)[12:], make([]byte, len(content)%2))
	}
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8))
	return file
}

type tagged struct{ plain, file []byte }

// taggedFiles returns a picture of 40 by 20 with the place and an orientation, in each way that a file can hold both.
func taggedFiles(t testing.TB, orientation byte) map[string]tagged {
	photo, shot, drawing := encoded(t, "jpeg", corners(40, 20)), encoded(t, "png", corners(40, 20)), encoded(t, "gif", corners(40, 20))
	insert := func(file []byte, at int, part []byte) tagged {
		return tagged{file, slices.Concat(file[:at], part, file[at:])}
	}
	e, x := exif(orientation), xmp(orientation)
	// XMP in a GIF ends in falling lengths, which lead a reader to the end wherever it lands.
	ramp := []byte{1}
	for n := range 256 {
		ramp = append(ramp, byte(255-n))
	}
	return map[string]tagged{
		"JPEG EXIF":           insert(photo, 2, jpegSegment(0xe1, "Exif\x00\x00", e)),
		"JPEG XMP":            insert(photo, 2, jpegSegment(0xe1, "http://ns.adobe.com/xap/1.0/\x00", x)),
		"JPEG XMP after scan": insert(photo, len(photo)-2, jpegSegment(0xe1, "http://ns.adobe.com/xap/1.0/\x00", x)),
		"PNG EXIF":            insert(shot, 33, pngChunk("eXIf", e)),
		"PNG XMP":             insert(shot, len(shot)-12, pngChunk("iTXtXML:com.adobe.xmp\x00\x00\x00\x00\x00", x)),
		"GIF XMP":             insert(drawing, len(drawing)-1, slices.Concat([]byte("!\xff\x0bXMP DataXMP"), x, ramp, []byte{0})),
		"WebP EXIF":           {extendedWebP(0, "", nil), extendedWebP(1<<3, "EXIF", e)},
		"WebP XMP":            {extendedWebP(0, "", nil), extendedWebP(1<<2, "XMP ", x)},
	}
}

func TestUprightImageLosesItsLocationAndNothingElse(t *testing.T) {
	files := taggedFiles(t, 1)
	photo, shot := files["JPEG EXIF"].plain, files["PNG EXIF"].plain
	profiled := slices.Concat(photo[:2], jpegSegment(0xe2, "ICC_PROFILE\x00", []byte("colours")), photo[2:])
	files["JPEG IPTC"] = tagged{profiled, slices.Concat(photo[:2], jpegSegment(0xed, "Photoshop 3.0\x00", []byte(place)), profiled[2:])}
	files["JPEG comment"] = tagged{photo, slices.Concat(photo[:2], jpegSegment(0xfe, "", []byte(place)), photo[2:])}
	files["JPEG second picture"] = tagged{photo, slices.Concat(photo, files["JPEG EXIF"].file)}
	files["PNG text"] = tagged{shot, slices.Concat(shot[:33], pngChunk("tEXtexif:GPSLatitude\x00", []byte(place)), shot[33:], []byte(place))}
	for name, c := range files {
		if got, _ := prepared(t, "", c.file); !bytes.Equal(got.Data, c.plain) {
			t.Errorf("%s:\n got %q\nwant %q", name, got.Data, c.plain)
		}
	}
}

func TestSmallImageOnItsSideIsTurnedAndLosesItsLocation(t *testing.T) {
	for name, c := range taggedFiles(t, 6) {
		got, m := prepared(t, "", c.file)
		want := ".R.B"
		if strings.HasPrefix(name, "WebP") {
			want = "...."
		}
		if m.Bounds().Size() != image.Pt(20, 40) || layout(m) != want || bytes.Contains(got.Data, []byte(place)) {
			t.Errorf("%s is %v with corners %s: %q", name, m.Bounds(), layout(m), got.Data)
		}
		if photo := strings.HasPrefix(name, "JPEG"); photo != (got.Type == "image/jpeg") {
			t.Errorf("%s became %s", name, got.Type)
		}
	}
}

func TestAnimationsKeepTheirFramesAndLoseTheirLocation(t *testing.T) {
	frame, err := gif.Decode(bytes.NewReader(encoded(t, "gif", corners(8, 8))))
	if err != nil {
		t.Fatal(err)
	}
	var film bytes.Buffer
	if err := gif.EncodeAll(&film, &gif.GIF{Image: slices.Repeat([]*image.Paletted{frame.(*image.Paletted)}, 2), Delay: []int{5, 9}}); err != nil {
		t.Fatal(err)
	}
	comment := slices.Concat([]byte{'!', 0xfe, byte(len(place))}, []byte(place), []byte("\x00;"))
	const animated = 1 << 1
	for _, c := range []tagged{
		{film.Bytes(), slices.Concat(film.Bytes()[:film.Len()-1], comment)},
		{extendedWebP(animated, "", nil), extendedWebP(animated|1<<3, "EXIF", exif(1))},
	} {
		if got, err := images.Prepare(bridge.Attachment{Data: c.file}); err != nil || !bytes.Equal(got.Data, c.plain) {
			t.Errorf("%q became %q: %v", c.file, got.Data, err)
		}
	}
	if _, err := images.Prepare(bridge.Attachment{Data: extendedWebP(animated|1<<3, "EXIF", exif(6))}); err == nil || !strings.Contains(err.Error(), "upright") {
		t.Errorf("an animation on its side gives %v", err)
	}
}

func TestFileThatIsCutShortNeverKeepsItsLocation(t *testing.T) {
	for name, c := range taggedFiles(t, 1) {
		for cut := 1; cut < len(c.file); cut += 1 + cut/8 {
			for _, end := range []int{cut, len(c.file) - cut} {
				if got, _ := images.Prepare(bridge.Attachment{Data: c.file[:end]}); bytes.Contains(got.Data, []byte(place)) {
					t.Errorf("%s keeps it when cut at %d", name, end)
				}
			}
		}
	}
}
