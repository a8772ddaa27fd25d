package desktop

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/gen2brain/beeep"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// hereStringEnd matches what ends a PowerShell here-string, in which curly quotes count as straight ones.
var hereStringEnd = channels.Pattern(`(["“”„])@`)

// beeepNotifier returns the notifier for macOS or Windows. beeep cannot replace a
// notification, so it gives no handle.
func beeepNotifier(goos string) notifier {
	// beeep takes the name only as a variable. Writing it once keeps a later Open from racing a send.
	if beeep.AppName != appName {
		beeep.AppName = appName
	}
	escape := printable
	if goos == "windows" {
		escape = inertInToast
	}
	return func(ctx context.Context, n notice, _ string) (string, error) {
		show := beeep.Notify
		if n.sound {
			show = beeep.Alert
		}
		// beeep takes no context, so a call that hangs is left behind rather than holding up a shutdown.
		done := make(chan error, 1)
		go func() { done <- show(escape(n.title), escape(n.body), "") }()
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case err := <-done:
			if err != nil {
				// beeep may report an error for what its fallback did show, so trying again could repeat it.
				return "", &bridge.PermanentError{Err: fmt.Errorf("cannot notify; allow notifications in the system's settings: %w", err)}
			}
			return "", nil
		}
	}
}

// printable keeps to the characters that both Go and AppleScript quote alike, since beeep
// falls back to a script that it builds with %q. They are all valid in XML too.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || unicode.IsPrint(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		default:
			return -1
		}
	}, text)
}

// inertInToast swaps what a Windows toast would obey for its full-width form. The text
// goes unescaped into a CDATA section, and on a fallback that goes into a PowerShell
// string where $(…) runs.
func inertInToast(text string) string {
	text = strings.NewReplacer("$", "＄", "`", "｀", "]]>", "]]＞").Replace(printable(text))
	return hereStringEnd().ReplaceAllString(text, "$1＠")
}
