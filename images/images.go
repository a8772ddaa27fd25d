// Package images makes a person's upload fit to hand to an agent: a raster image
// of a type that models read, labelled by its content, within their limits, upright,
// and with no record of where it was taken.
package images

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"runtime/debug"

	"golang.org/x/sync/semaphore"

	"github.com/askbridge/askbridge/bridge"
)

// Limits on a prepared image.
const (
	// MaxSide bounds the width and the height, in pixels.
	MaxSide = 2000
	// MaxBytes is the most that stays within 5 MB once base64-encoded.
	MaxBytes = 5_000_000 / 4 * 3
)

const (
	// maxMemory bounds all the images that are in work at once, and so each of them.
	maxMemory = 512 << 20
	// maxDecodedSide bounds the row buffers of a decoder, which the estimate leaves out.
	maxDecodedSide = 100_000
	// workMemory covers a scaled copy, a second one on white, and its encoding.
	workMemory = 3 * 4 * MaxSide * MaxSide
)

// memory is shared by every caller, because what it rations belongs to the process.
var memory = semaphore.NewWeighted(maxMemory)

// Prepare returns an upload with its true Type, a Name to match and no metadata. An upright
// PNG, JPEG, GIF or WebP within the limits keeps its pixels as they were compressed. Any
// other image becomes an upright PNG or JPEG. With an error, the caller passes the upload on as a file.
//
// It is safe for concurrent use, and blocks while other large images are in work.
func Prepare(upload bridge.Attachment) (bridge.Attachment, error) {
	f, err := identify(upload.Data)
	if err != nil {
		return bridge.Attachment{}, err
	}
	data, meta := f.strip(upload.Data)
	config, err := f.config(bytes.NewReader(data))
	if err != nil || config.Width <= 0 || config.Height <= 0 {
		return bridge.Attachment{}, f.unreadable()
	}
	turn := meta.orientation()
	keep := f.readByModels && !turned(turn) && len(data) <= MaxBytes && max(config.Width, config.Height) <= MaxSide
	switch animated := animatedWebP(data); {
	case animated && keep:
		return f.label(upload, data), nil
	case animated && turned(turn):
		return bridge.Attachment{}, errors.New("it is an animated WebP that cannot be turned upright; send a screenshot of it")
	case animated:
		return bridge.Attachment{}, errors.New("it is an animated WebP too large to pass on; send a screenshot of it")
	}

	need := int64(config.Width)*int64(config.Height)*int64(f.bytesPerPixel(config, data)) + workMemory
	if max(config.Width, config.Height) > maxDecodedSide || need > maxMemory {
		return bridge.Attachment{}, fmt.Errorf("at %d by %d pixels it is too large to open; crop it or send a smaller copy", config.Width, config.Height)
	}
	_ = memory.Acquire(context.Background(), need) // fails only when its context ends
	defer memory.Release(need)
	// Left to itself, the collector would free these pixels only after the next image's were allocated.
	defer debug.FreeOSMemory()

	// An image that is kept is decoded too: a model's API refuses a whole request over a broken one.
	pixels, err := f.decode(bytes.NewReader(data))
	if err != nil || pixels.Bounds().Empty() {
		return bridge.Attachment{}, f.unreadable()
	}
	if keep {
		return f.label(upload, data), nil
	}
	_, photo := pixels.(*image.YCbCr)
	f, data, err = encode(fit(pixels, MaxSide, turn), photo, MaxBytes)
	if err != nil {
		return bridge.Attachment{}, err
	}
	return f.label(upload, data), nil
}

// encode returns m within limit bytes. It prefers PNG, which keeps the text in a
// screenshot sharp, unless m is a photo.
func encode(m *image.RGBA, photo bool, limit int) (format, []byte, error) {
	var out bytes.Buffer
	if !photo && png.Encode(&out, m) == nil && out.Len() <= limit {
		return formatOf(pngType), out.Bytes(), nil
	}
	m = onWhite(m)
	for _, quality := range []int{88, 75, 50, 25} {
		out.Reset()
		if jpeg.Encode(&out, m, &jpeg.Options{Quality: quality}) == nil && out.Len() <= limit {
			return formatOf(jpegType), out.Bytes(), nil
		}
	}
	return format{}, nil, errors.New("it cannot be compressed to 5 MB; crop it or send a smaller copy")
}

// onWhite fills in transparent parts, which JPEG would show as black.
func onWhite(m *image.RGBA) *image.RGBA {
	if m.Opaque() {
		return m
	}
	flat := image.NewRGBA(m.Rect)
	draw.Draw(flat, m.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, m.Rect, m, m.Rect.Min, draw.Over)
	return flat
}
