package terminal

import (
	"fmt"
	"io"
	"strings"

	"github.com/skip2/go-qrcode"
)

// DrawQR draws a link as a QR code, if out is a terminal. It sets its own
// colours, because not every camera reads the inverse that a light theme would give.
func DrawQR(out io.Writer, link string) {
	if code, err := qrcode.New(link, qrcode.Low); err == nil && Is(out) {
		for line := range strings.Lines(code.ToSmallString(false)) {
			fmt.Fprintf(out, "\x1b[97;40m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
		}
	}
}
