package channels_test

import (
	"testing"

	"github.com/askbridge/askbridge/channels"
)

func TestPairingCodeIsFoundInWhatPeoplePaste(t *testing.T) {
	const code = "pair-GM3KTZJL5ZJUMA74LX6SSWBNEB"
	for text, want := range map[string]string{
		"/start " + code:                   code,
		"Pair-gm3ktzjl5zjuma74lx6sswbneb.": code,
		"my code is " + code + ", thanks":  code,
		"配对码" + code + "。":                 code,
		"open https://t.me/bot?start=" + code + " and press Start\nSign in with your key": code,
		"call it pair-programmingsessionwithbobs":                                         "",
		"re" + code: "",
	} {
		if got := channels.PairingCode(text); got != want {
			t.Errorf("PairingCode(%q) = %q, want %q", text, got, want)
		}
	}
}
