package images

import (
	"image"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// turned reports whether an EXIF orientation says that the pixels are not stored upright.
func turned(orientation int) bool { return 2 <= orientation && orientation <= 8 }

// fit returns src within side pixels each way. It applies an EXIF orientation to the
// pixels, since the tag does not survive encoding.
func fit(src image.Image, side, orientation int) *image.RGBA {
	from := src.Bounds()
	scale := min(1, float64(side)/float64(max(from.Dx(), from.Dy())))
	w, h := max(1, int(float64(from.Dx())*scale+0.5)), max(1, int(float64(from.Dy())*scale+0.5))
	sx, sy := float64(w)/float64(from.Dx()), float64(h)/float64(from.Dy())

	// The first row of the matrix gives a pixel's new x, and the second its new y.
	m := f64.Aff3{sx, 0, -sx * float64(from.Min.X), 0, sy, -sy * float64(from.Min.Y)}
	if orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8 { // mirror
		m[0], m[2] = -m[0], float64(w)-m[2]
	}
	if orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7 { // flip
		m[4], m[5] = -m[4], float64(h)-m[5]
	}
	if 5 <= orientation && orientation <= 8 { // transpose
		m, w, h = f64.Aff3{m[3], m[4], m[5], m[0], m[1], m[2]}, h, w
	}

	// This kernel makes each new pixel the average of the area that it covers, so thin lines fade and never vanish.
	reach := (1 + scale) / 2
	average := draw.Kernel{Support: reach, At: func(distance float64) float64 { return min(scale, reach-distance) }}
	dst := image.NewRGBA(image.Rect(0, 0, w, h))
	// Transform needs no buffer. Scale would hold 576 MB for a square of 9,000 pixels.
	average.Transform(dst, m, src, from, draw.Src, nil)
	return dst
}
