package images

import (
	"image"
	"image/draw"
)

// shrink returns src scaled down to at most side pixels each way. Each new pixel is
// the average of the area that it covers, so thin lines fade and never vanish.
//
// It works a row at a time. The smooth scalers of x/image/draw hold 32 bytes for
// each new column of each old row: 576 MB for a square of 9,000 pixels.
func shrink(src image.Image, side int) *image.RGBA {
	bounds := src.Bounds()
	srcW, srcH := bounds.Dx(), bounds.Dy()
	scale := min(1, float64(side)/float64(max(srcW, srcH)))
	dstW, dstH := max(1, int(float64(srcW)*scale+0.5)), max(1, int(float64(srcH)*scale+0.5))

	dst := image.NewRGBA(image.Rect(0, 0, dstW, dstH))
	row := image.NewRGBA(image.Rect(0, 0, srcW, 1))
	narrowed, sums := make([]int64, 4*dstW), make([]int64, 4*dstW)
	area := int64(srcW) * int64(srcH)
	rows := overlap{from: srcH, to: dstH}
	for y := range srcH {
		draw.Draw(row, row.Rect, src, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		narrow(narrowed, row.Pix)
		at, share, spill, complete := rows.next()
		for i, value := range narrowed {
			sums[i] += value * share
			if complete {
				dst.Pix[at*dst.Stride+i] = uint8((sums[i] + area/2) / area)
				sums[i] = value * spill
			}
		}
	}
	return dst
}

// narrow sums a row of RGBA pixels into fewer, weighted as overlap says.
func narrow(sums []int64, pixels []uint8) {
	clear(sums)
	columns := overlap{from: len(pixels) / 4, to: len(sums) / 4}
	for ; len(pixels) > 0; pixels = pixels[4:] {
		at, share, spill, _ := columns.next()
		for c, value := range pixels[:4] {
			sums[4*at+c] += int64(value) * share
			if spill > 0 {
				sums[4*at+4+c] += int64(value) * spill
			}
		}
	}
}

// overlap walks along a line that shrinks from one number of pixels to another. It counts
// an old pixel as to units wide and a new one as from, so that all shares are whole.
type overlap struct{ from, to, at, filled int }

// next returns the new pixel that the next old one starts in, how much falls there
// and how much in the one after, and whether the first is now complete.
func (o *overlap) next() (at int, share, spill int64, complete bool) {
	at = o.at
	if o.filled += o.to; o.filled < o.from {
		return at, int64(o.to), 0, false
	}
	o.at, o.filled = at+1, o.filled-o.from
	return at, int64(o.to - o.filled), int64(o.filled), true
}

// turned reports whether an EXIF orientation says that the pixels are not stored upright.
func turned(orientation int) bool { return 2 <= orientation && orientation <= 8 }

// upright applies an EXIF orientation to the pixels, since the tag does not survive encoding.
func upright(m *image.RGBA, orientation int) *image.RGBA {
	if !turned(orientation) {
		return m
	}
	step := [...]struct{ mirror, flip, transpose bool }{
		2: {mirror: true},
		3: {mirror: true, flip: true},
		4: {flip: true},
		5: {transpose: true},
		6: {flip: true, transpose: true},
		7: {mirror: true, flip: true, transpose: true},
		8: {mirror: true, transpose: true},
	}[orientation]
	w, h := m.Rect.Dx(), m.Rect.Dy()
	bounds := m.Rect
	if step.transpose {
		bounds = image.Rect(0, 0, h, w)
	}
	out := image.NewRGBA(bounds)
	for y := range h {
		for x := range w {
			toX, toY := x, y
			if step.mirror {
				toX = w - 1 - x
			}
			if step.flip {
				toY = h - 1 - y
			}
			if step.transpose {
				toX, toY = toY, toX
			}
			out.SetRGBA(toX, toY, m.RGBAAt(x, y))
		}
	}
	return out
}
