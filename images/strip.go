package images

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
)

// This file takes the metadata out of a file without touching its pixels. A location can be
// in EXIF, XMP, IPTC, a maker's own block, or a second picture or film after the first. So each
// format lists the parts that draw the picture, and all others go. Stripping stops where a
// file is damaged, and decoding then refuses it.

// metadata holds the two blocks that can say how an image is to be turned.
type metadata struct{ exif, xmp []byte }

const (
	exifPrefix = "Exif\x00\x00"
	// webpFlags is the offset of the byte in which a WebP announces its optional parts.
	webpFlags = 20
)

// keepWhole is for a format that is always encoded anew. A TIFF is its own EXIF.
func keepWhole(data []byte) ([]byte, metadata) { return data, metadata{exif: data} }

// JPEG markers.
const (
	markerBaseline = 0xc0
	markerExtended = 0xc1
	markerEnd      = 0xd9
	markerScan     = 0xda
	markerJFIF     = 0xe0 // the first of the applications' segments
	markerMetadata = 0xe1
	markerProfile  = 0xe2
	markerAdobe    = 0xee
)

func stripJPEG(data []byte) (picture []byte, m metadata) {
	picture = []byte("\xff\xd8")
	for marker, segment := range jpegSegments(data) {
		content := segment[min(4, len(segment)):]
		switch {
		case marker < markerJFIF, marker == markerAdobe,
			marker == markerJFIF && hasAt(content, 0, "JFIF\x00"), marker == markerProfile && hasAt(content, 0, "ICC_PROFILE\x00"):
			picture = append(picture, segment...)
		case marker == markerMetadata && hasAt(content, 0, exifPrefix) && m.exif == nil:
			m.exif = content
		case marker == markerMetadata && hasAt(content, 0, "http://ns.adobe.com/xap/") && m.xmp == nil:
			m.xmp = content
		}
	}
	return picture, m
}

// jpegSegments yields the marker and the whole of each segment of a JPEG's first picture. A scan comes with its pixels.
func jpegSegments(data []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for start := nextMarker(data, 2); start < len(data); {
			marker := data[start+1]
			if marker == markerEnd {
				yield(marker, data[start:start+2])
				return
			}
			if start+4 > len(data) {
				return
			}
			end := start + 2 + int(binary.BigEndian.Uint16(data[start+2:]))
			next := nextMarker(data, end)
			if marker == markerScan {
				end = next
			}
			if end > len(data) || !yield(marker, data[start:end]) {
				return
			}
			start = next
		}
	}
}

// nextMarker returns the offset of the next segment, or len(data). It passes over
// padding, and the escapes and restart marks that stand among pixels.
func nextMarker(data []byte, from int) int {
	for i := from; i+1 < len(data); i++ {
		if next := data[i+1]; data[i] == 0xff && next != 0 && next != 0xff && (next < 0xd0 || next > 0xd7) {
			return i
		}
	}
	return len(data)
}

func stripPNG(data []byte) (picture []byte, m metadata) {
	const signature, framing = 8, 12 // A chunk is its length, kind, content and checksum.
	picture = slices.Clone(data[:signature])
	for rest, kind := data[signature:], ""; len(rest) >= framing && kind != "IEND"; {
		size := int64(binary.BigEndian.Uint32(rest)) + framing
		if size > int64(len(rest)) {
			break
		}
		content := rest[8 : size-4]
		switch kind = string(rest[4:8]); kind {
		case "IHDR", "PLTE", "IDAT", "IEND", "tRNS", "bKGD", "pHYs", // pixels
			"gAMA", "cHRM", "sRGB", "iCCP", "cICP", "sBIT", // colour
			"acTL", "fcTL", "fdAT": // animation
			picture = append(picture, rest[:size]...)
		case "eXIf":
			m.exif = content
		case "iTXt":
			if hasAt(content, 0, "XML:com.adobe.xmp\x00") {
				m.xmp = content
			}
		}
		rest = rest[size:]
	}
	return picture, m
}

func stripWebP(data []byte) (picture []byte, m metadata) {
	const header, framing = 12, 8 // A chunk is its kind, length and content, padded to an even length.
	const hasEXIF, hasXMP = 1 << 3, 1 << 2
	picture = slices.Clone(data[:header])
	for rest := data[header:]; len(rest) >= framing; {
		size := int64(binary.LittleEndian.Uint32(rest[4:])) + framing
		if size > int64(len(rest)) {
			break
		}
		padded := min(size+size%2, int64(len(rest)))
		switch string(rest[:4]) {
		case "VP8X", "VP8 ", "VP8L", "ALPH", "ICCP", "ANIM", "ANMF":
			picture = append(picture, rest[:padded]...)
		case "EXIF":
			m.exif = rest[framing:size]
		case "XMP ":
			m.xmp = rest[framing:size]
		}
		rest = rest[padded:]
	}
	if hasAt(picture, header, "VP8X") && len(picture) > webpFlags {
		picture[webpFlags] &^= hasEXIF | hasXMP
	}
	binary.LittleEndian.PutUint32(picture[4:], uint32(len(picture)-framing)) //nolint:gosec // an upload is far under 4 GiB
	return picture, m
}

func stripGIF(data []byte) (picture []byte, m metadata) {
	const header, frameHeader = 13, 10
	const frame, extension, trailer = ",", "!", ";"
	palette := func(flags byte) int { return int(flags>>7) * 3 << (flags&7 + 1) }
	if len(data) < header || len(data) < header+palette(data[10]) {
		return nil, m
	}
	at := header + palette(data[10])
	picture = slices.Clone(data[:at])
	for hasAt(data, at, frame) && len(data) > at+frameHeader || hasAt(data, at, extension) {
		end := at + 2
		if hasAt(data, at, frame) {
			end = at + frameHeader + palette(data[at+frameHeader-1]) + 1
		}
		// Each goes on with runs of bytes, each after its length, up to a length of zero.
		for end < len(data) && data[end] != 0 {
			end += 1 + int(data[end])
		}
		block := data[at:min(end+1, len(data))]
		switch {
		case hasAt(block, 0, frame), hasAt(block, 1, "\xf9"), hasAt(block, 3, "NETSCAPE2.0"): // pixels, timing, looping
			picture = append(picture, block...)
		case bytes.Contains(block, []byte("XMP DataXMP")):
			m.xmp = block
		}
		at += len(block)
	}
	return append(picture, trailer...), m
}
