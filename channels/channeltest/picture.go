package channeltest

import (
	"bytes"
	"image"
	"image/png"
)

// PNG returns a real picture of a size.
func PNG(width, height int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))) // A write to memory cannot fail.
	return file.Bytes()
}
