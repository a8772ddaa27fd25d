package images

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

func orientation(photo []byte) int {
	_, m := stripJPEG(photo)
	return m.orientation()
}

func FuzzOrientationIsFoundAmongAnySegmentsAndEntries(f *testing.F) {
	f.Add([]byte("Exif\x00\x00MM\x00*\xff\xff\xff\xff"), []byte("a whole entry, and a part"), uint16(6), true)
	f.Add([]byte("\xff\xd8\xff\xff\xe1\x00\x10Exif\x00\x00II*\x00\x08\x00\x00\x00"), []byte{}, uint16(0), false)
	f.Fuzz(func(t *testing.T, comment, entries []byte, want uint16, little bool) {
		if len(comment)+len(entries) > 60_000 {
			return
		}
		exif, order := []byte("Exif\x00\x00MM\x00*"), binary.AppendByteOrder(binary.BigEndian)
		if little {
			exif, order = []byte("Exif\x00\x00II*\x00"), binary.LittleEndian
		}
		exif = order.AppendUint16(order.AppendUint32(exif, 8), uint16(len(entries)/10+1))
		for entry := range slices.Chunk(entries[:len(entries)/10*10], 10) {
			exif = append(order.AppendUint16(exif, 0x0110), entry...)
		}
		exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(exif, 0x0112), 3), 1)
		exif = append(order.AppendUint16(exif, want), 0, 0)
		segment := func(marker byte, content []byte) []byte {
			return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(content)+2)), content...)
		}
		photo := slices.Concat([]byte("\xff\xd8"), segment(0xfe, comment), []byte{0xff}, segment(markerMetadata, exif), segment(markerBaseline, nil))
		if got := orientation(photo); len(exif) < 65_000 && (got != int(want) || progressiveJPEG(photo)) {
			t.Fatalf("%q has the orientation %d, want %d", photo, got, want)
		}

		// As a file of its own, the comment has an orientation only if it holds the tag.
		if got := (metadata{exif: comment}).orientation(); got != 0 && !bytes.Contains(comment, []byte{0x01, 0x12}) && !bytes.Contains(comment, []byte{0x12, 0x01}) {
			t.Fatalf("%q has the orientation %d", comment, got)
		}
	})
}
