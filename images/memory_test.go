package images

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestImageWaitsForMemoryAndGivesItBack(t *testing.T) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	// Others hold all but a byte.
	const all = maxMemory
	if !memory.TryAcquire(all - 1) {
		t.Fatal("an earlier image kept its memory")
	}
	done := make(chan error, 1)
	go func() {
		_, err := Prepare(bridge.Attachment{Data: file.Bytes()})
		done <- err
	}()
	// The last byte is refused as soon as someone is in line.
	for memory.TryAcquire(1) {
		memory.Release(1)
		if len(done) > 0 {
			t.Fatal("an image was decoded with no memory to spare")
		}
		runtime.Gosched()
	}
	memory.Release(all - 1)
	if err := <-done; err != nil || !memory.TryAcquire(all) {
		t.Fatalf("the memory was not given back; error: %v", err)
	}
	memory.Release(all)
}

// blankPNG writes a square in colour a row at a time, so that making it takes no memory to speak of.
func blankPNG(side int) []byte {
	var pixels bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&pixels, zlib.BestSpeed)
	row := make([]byte, 1+3*side)
	for range side {
		_, _ = packer.Write(row) // A buffer takes every write.
	}
	_ = packer.Close()
	number := func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	chunk := func(kind string, content []byte) []byte {
		named := append([]byte(kind), content...)
		return binary.BigEndian.AppendUint32(append(number(len(content)), named...), crc32.ChecksumIEEE(named))
	}
	header := slices.Concat(number(side), number(side), []byte{8, 2, 0, 0, 0})
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n"), chunk("IHDR", header), chunk("IDAT", pixels.Bytes()), chunk("IEND", nil))
}

func TestPixelsAreFreedBeforeTheNextImageHasItsTurn(t *testing.T) {
	const side = 1000
	file := blankPNG(side)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	if _, err := Prepare(bridge.Attachment{Data: file}); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if after.HeapAlloc > before.HeapAlloc+side*side {
		t.Errorf("%d bytes are still held", after.HeapAlloc-before.HeapAlloc)
	}
}

func TestDecodingTakesNoMoreThanItsEstimate(t *testing.T) {
	// The pixels just pass a power of two, which is the worst case for a buffer that doubles.
	bounds := image.Rect(0, 0, 520, 512)
	const tables = 200 << 10 // what a decoder needs at any size
	for name, write := range map[string]func(io.Writer, image.Image) error{
		"PNG": png.Encode, "BMP": bmp.Encode,
		"JPEG": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		"TIFF": func(w io.Writer, m image.Image) error {
			return tiff.Encode(w, m, &tiff.Options{Compression: tiff.Deflate})
		},
	} {
		for _, m := range []image.Image{image.NewGray(bounds), image.NewRGBA(bounds), image.NewRGBA64(bounds)} {
			var file bytes.Buffer
			if err := write(&file, m); err != nil {
				t.Fatal(err)
			}
			f, _ := identify(file.Bytes())
			config, _ := f.config(bytes.NewReader(file.Bytes()))
			estimate := uint64(config.Width * config.Height * f.bytesPerPixel(config, file.Bytes()))
			if name == "TIFF" && harness.RaceDetector() {
				estimate *= 2 // Its decoder grows a bytes.Buffer, which then makes each new array twice.
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := f.decode(bytes.NewReader(file.Bytes()))
			runtime.ReadMemStats(&after)
			if used := after.TotalAlloc - before.TotalAlloc; err != nil || used > estimate+tables {
				t.Errorf("a %s of %T took %d bytes, against %d: %v", name, m, used, estimate, err)
			}
		}
	}
}

// BenchmarkThreeHugeImages reports the most heap that the process has had, so run it alone.
func BenchmarkThreeHugeImages(b *testing.B) {
	file := blankPNG(11_000)
	for b.Loop() {
		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() {
				if _, err := Prepare(bridge.Attachment{Data: file}); err != nil {
					b.Error(err)
				}
			})
		}
		wg.Wait()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	b.ReportMetric(float64(stats.HeapSys>>20), "peak-MiB")
}
