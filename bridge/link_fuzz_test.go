package bridge

import (
	"testing"
)

func FuzzOnlyTheTokenThatWasMadeOpensALink(f *testing.F) {
	w := asked(Question{Text: "?"})
	w.Secret = "secret"
	f.Add("phone", false, uint8(9), uint8(0), "\n")
	f.Add("a.b:中", true, uint8(255), uint8(0), "=")
	f.Add("", true, uint8(8), uint8(1), "")
	f.Fuzz(func(t *testing.T, channel string, readOnly bool, at, drop uint8, insert string) {
		link := Link{Channel: channel, ReadOnly: readOnly}
		token := w.Token(link)
		if right, ok := w.Link(token); !ok || right != link {
			t.Fatalf("%+v opens as %+v", link, right)
		}
		from := min(int(at), len(token))
		changed := token[:from] + insert + token[min(from+int(drop), len(token)):]
		if right, ok := w.Link(changed); changed != token && ok {
			t.Fatalf("%q, changed to %q, opens as %+v", token, changed, right)
		}
	})
}
