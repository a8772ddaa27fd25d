package desktop

import (
	"context"
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func TestAnyWaitMakesANoticeThatEachDesktopShowsAsText(t *testing.T) {
	channeltest.Check(t, 40, func(rt *rapid.T) {
		c := channeltest.Open(t, Open, channeltest.Spec("desktop", nil)).Channel.(*channel)
		var last notice
		c.show = func(_ context.Context, n notice, _ string) (string, error) {
			last = n
			return "handle", nil
		}
		open, answered := channeltest.Waits(rt)
		var receipt bridge.Receipt
		for _, w := range []bridge.Wait{open, answered} {
			var err error
			if receipt, err = c.Sync(t.Context(), w.View(""), receipt); err != nil {
				rt.Fatal(err)
			}
			if channels.UTF16Len(last.title) > 60 || channels.UTF16Len(last.body) > textLength {
				rt.Fatalf("too long: %+v", last)
			}
			channeltest.MarksCuts(rt, w, last.title+last.body)
			// D-Bus refuses a string with a NUL, or that is not UTF-8, and so does XML.
			if parsed, err := inXML(channels.Escape(last.title + last.body)); parsed != last.title+last.body {
				rt.Fatalf("as markup it reads %q: %v", parsed, err)
			}
			staysText(rt, last.title+last.body)
		}
	})
}

func FuzzScriptText(f *testing.F) {
	f.Add(awkward)
	f.Fuzz(func(t *testing.T, text string) { staysText(t, text) })
}

var (
	appleScriptString = regexp.MustCompile(`^"([^"\\]|\\["\\n])*"$`)
	powerShellActs    = regexp.MustCompile("[$`]|[\"“”„]@")
)

// staysText fails if a Windows toast or an AppleScript could take text for anything else.
func staysText(t rapid.TB, text string) {
	toast := inertInToast(text)
	if parsed, err := inXML("<![CDATA[" + toast + "]]>"); err != nil || parsed != toast || powerShellActs.MatchString(toast) {
		t.Fatalf("the toast %q parses as %q: %v", toast, parsed, err)
	}
	if quoted := strconv.Quote(printable(text)); !appleScriptString.MatchString(quoted) {
		t.Fatalf("AppleScript cannot read %s", quoted)
	}
}

func inXML(content string) (parsed string, err error) {
	err = xml.NewDecoder(strings.NewReader("<text>" + content + "</text>")).Decode(&parsed)
	return parsed, err
}
