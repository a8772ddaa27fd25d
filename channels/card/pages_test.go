package card_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func TestPagesFitAndHoldEveryCharacterInOrder(t *testing.T) {
	const limit = 1000
	layout := card.Layout{Limit: limit, PageLimit: limit}
	channeltest.Check(t, 40, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"\n", "\n\n", "  ", "\t", "😀", "税", "-x", strings.Repeat("long", 200)})
		command := strings.Repeat("a", limit) + strings.Join(rapid.SliceOfN(pieces, 0, 30).Filter(func(p []string) bool { return len(strings.Join(p, "")) < 7000 }).Draw(t, "command"), "") + "z"
		var read string
		for _, page := range layout.Card(bridge.View{Status: bridge.Pending, Question: channeltest.Permission(command)}).Pages {
			if size := channels.UTF16Len(page.Plain()); size > limit {
				t.Fatalf("a page has %d units", size)
			}
			for _, span := range page {
				if span.Style.Has(card.Pre) {
					read += span.Text
				}
			}
			read += "\n"
		}
		if read = strings.ReplaceAll(read, "…\n…", ""); read != command+"\n" {
			t.Fatalf("the pages hold %q", read)
		}
	})
}
