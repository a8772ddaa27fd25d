package images

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"github.com/askbridge/askbridge/bridge"
)

const (
	pngType  = "image/png"
	jpegType = "image/jpeg"
	gifType  = "image/gif"
	webpType = "image/webp"
	bmpType  = "image/bmp"
	tiffType = "image/tiff"
)

// format is a kind of file that can be decoded.
type format struct {
	name, mediaType string
	// extensions has the usual one first.
	extensions   []string
	readByModels bool
	config       func(io.Reader) (image.Config, error)
	decode       func(io.Reader) (image.Image, error)
	// strip parts a file into its picture and its metadata.
	strip func([]byte) ([]byte, metadata)
}

// formatOf returns the zero format for a type that is not taken.
func formatOf(mediaType string) format {
	switch mediaType {
	case pngType:
		return format{"PNG", mediaType, []string{".png"}, true, png.DecodeConfig, png.Decode, stripPNG}
	case jpegType:
		return format{"JPEG", mediaType, []string{".jpg", ".jpeg"}, true, jpeg.DecodeConfig, jpeg.Decode, stripJPEG}
	case gifType:
		return format{"GIF", mediaType, []string{".gif"}, true, gif.DecodeConfig, gif.Decode, stripGIF}
	case webpType:
		return format{"WebP", mediaType, []string{".webp"}, true, webp.DecodeConfig, webp.Decode, stripWebP}
	case bmpType:
		return format{"BMP", mediaType, nil, false, bmp.DecodeConfig, bmp.Decode, keepWhole}
	case tiffType:
		return format{"TIFF", mediaType, nil, false, tiff.DecodeConfig, tiff.Decode, keepWhole}
	default:
		return format{}
	}
}

// identify tells the format by content alone; a name and a declared type are often wrong.
func identify(data []byte) (format, error) {
	if isTIFF(data) {
		return formatOf(tiffType), nil
	}
	mediaType := http.DetectContentType(data)
	if f := formatOf(mediaType); f.name != "" {
		return f, nil
	}
	return format{}, errors.New("it is not a PNG, JPEG, GIF, WebP, BMP or TIFF image")
}

func (f format) unreadable() error {
	return fmt.Errorf("this %s is damaged, or of a kind that cannot be read; send it again, or send a screenshot of it", f.name)
}

// bytesPerPixel is an upper estimate of what decoding holds in memory.
func (f format) bytesPerPixel(c image.Config, data []byte) int {
	size := 4
	switch m := c.ColorModel; {
	case m == color.RGBA64Model, m == color.NRGBA64Model, m == color.CMYKModel,
		m == color.Gray16Model,                          // With a transparent shade it is decoded as colour.
		m == color.RGBAModel && f.mediaType == jpegType: // It is decoded as YCbCr, then copied.
		size = 8
	case m == color.GrayModel && f.mediaType == tiffType:
		size = 1
	}
	switch {
	case f.mediaType == jpegType && progressiveJPEG(data):
		return 4 * size // every coefficient is held as 32 bits until the last scan
	case f.mediaType == tiffType:
		return 5 * size // it is unpacked into a buffer that grows by doubling, then copied
	case f.mediaType == webpType, interlacedPNG(data):
		return 2 * size // these are unpacked into a buffer, then copied
	default:
		return size
	}
}

// label returns upload with data as its bytes, and the type and extension of f.
func (f format) label(upload bridge.Attachment, data []byte) bridge.Attachment {
	name := upload.Name[strings.LastIndexAny(upload.Name, `/\`)+1:]
	name = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, name))
	if extension := path.Ext(name); !slices.Contains(f.extensions, strings.ToLower(extension)) {
		// The end of "Screenshot 10.42.07" is no extension.
		if len(extension) <= len(".tiff") && !strings.ContainsAny(extension, "0123456789") {
			name = strings.TrimSuffix(name, extension)
		}
		name = cmp.Or(name, "image") + f.extensions[0]
	}
	upload.Name, upload.Type, upload.Size, upload.Data = name, f.mediaType, len(data), data
	return upload
}
