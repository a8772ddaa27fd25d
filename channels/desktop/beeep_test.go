package desktop

import (
	"context"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const awkward = "Vec<T> && a[b[0]]> 1, ]]\u200b> $(date) `n $HOME\n\"@\n”@ \\ 数据🚀\u00a0\uffff"

func TestTextStaysReadableInAWindowsToast(t *testing.T) {
	text := inertInToast(awkward)
	if !strings.Contains(text, "Vec<T> &&") || !strings.Contains(text, "＄(date)") || !strings.Contains(text, "\"＠") || !strings.Contains(text, "数据🚀") {
		t.Errorf("%q is not readable", text)
	}
}

func TestDesktopThatCannotReplaceGetsOneNotification(t *testing.T) {
	count := 0
	c := &channel{pacer: channels.NewPacer(0, 0), show: func(context.Context, notice, string) (string, error) {
		count++
		return "", nil
	}}
	w := bridge.Wait{Question: bridge.Question{Text: "Ship it?"}}
	var receipt bridge.Receipt
	for _, w.Status = range []bridge.Status{bridge.Pending, bridge.Answered} {
		var err error
		if receipt, err = c.Sync(t.Context(), w.View(""), receipt); err != nil {
			t.Fatal(err)
		}
	}
	if count != 1 {
		t.Errorf("showed %d notifications", count)
	}
}
