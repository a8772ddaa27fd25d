package files

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// sniffBytes is how much of a file tells its type.
const sniffBytes = 512

// mediaType tells a file's type from its start. It adds what phones make to the types that net/http knows.
func mediaType(head []byte) string {
	at := func(offset int, marks ...string) bool {
		for _, mark := range marks {
			if bytes.HasPrefix(head[min(offset, len(head)):], []byte(mark)) {
				return true
			}
		}
		return false
	}
	name, _, _ := strings.Cut(http.DetectContentType(head), ";")
	switch {
	case at(4, "ftyphei", "ftypmif1"):
		return "image/heic"
	case at(4, "ftypavi"):
		return "image/avif"
	case at(4, "ftypM4A"):
		return "audio/mp4"
	case at(4, "ftypqt"):
		return "video/quicktime"
	case at(0, "II*\x00", "MM\x00*"):
		return "image/tiff"
	case at(0, "OggS") && at(28, "OpusHead", "\x01vorbis"):
		return "audio/ogg"
	case !bytes.Contains(head, []byte{0}) && (name == "application/octet-stream" || name == "image/bmp" || name == "audio/mpeg"):
		// A log may have control characters, or start with "BM" or "ID3". It must still be masked as text.
		return "text/plain"
	}
	return name
}

// mayBePicture reports whether a file of a type is worth decoding.
func mayBePicture(mediaType string) bool {
	return bridge.IsImageType(mediaType) || mediaType == "image/bmp" || mediaType == "image/tiff"
}
