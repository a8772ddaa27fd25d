package images

import (
	"bytes"
	"encoding/binary"
)

// This file reads the few facts in a file's header that the decoders do not report.

func hasAt(data []byte, offset int, text string) bool {
	return len(data) >= offset && bytes.HasPrefix(data[offset:], []byte(text))
}

func isTIFF(data []byte) bool { return hasAt(data, 0, "II*\x00") || hasAt(data, 0, "MM\x00*") }

func interlacedPNG(data []byte) bool { return hasAt(data, 0, "\x89PNG") && hasAt(data, 28, "\x01") }

// animatedWebP reports a kind of file that models read and the decoder does not.
func animatedWebP(data []byte) bool {
	const animation = 1 << 1
	return hasAt(data, 0, "RIFF") && hasAt(data, 8, "WEBPVP8X") && len(data) > webpFlags && data[webpFlags]&animation != 0
}

// progressiveJPEG errs toward true, the costlier kind.
func progressiveJPEG(data []byte) bool {
	for marker := range jpegSegments(data) {
		if marker == markerBaseline || marker == markerExtended {
			return false
		}
	}
	return true
}

// orientation returns how the image is to be turned, from 1 to 8, or 0 when its metadata does not say. EXIF outranks XMP.
func (m metadata) orientation() int {
	if turn := tiffOrientation(bytes.TrimPrefix(m.exif, []byte(exifPrefix))); turn != 0 {
		return turn
	}
	// The value is an attribute, tiff:Orientation="6", or an element, <tiff:Orientation>6<.
	_, value, _ := bytes.Cut(m.xmp, []byte("tiff:Orientation"))
	if value = bytes.TrimLeft(value, "=\"'> \t\r\n"); len(value) > 0 && '1' <= value[0] && value[0] <= '8' {
		return int(value[0] - '0')
	}
	return 0
}

// tiffOrientation reads the first directory of a TIFF, which is also how EXIF is laid out.
func tiffOrientation(data []byte) int {
	const orientationTag, entrySize, valueOffset = 0x0112, 12, 8
	if !isTIFF(data) || len(data) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if data[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(data[4:]))
	if start+2 > int64(len(data)) {
		return 0
	}
	count, entries := order.Uint16(data[start:]), data[start+2:]
	for ; count > 0 && len(entries) >= entrySize; count, entries = count-1, entries[entrySize:] {
		if order.Uint16(entries) == orientationTag {
			return int(order.Uint16(entries[valueOffset:]))
		}
	}
	return 0
}
