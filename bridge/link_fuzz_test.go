package bridge

import (
	"context"
	"errors"
	"slices"
	"testing"
)

// oneWait is a store that holds a single wait, and can only be read.
type oneWait struct {
	Store
	w Wait
}

func (s oneWait) Get(_ context.Context, ids ...string) ([]Wait, error) {
	if !slices.Contains(ids, s.w.ID) {
		return nil, nil
	}
	return []Wait{s.w}, nil
}

func FuzzOnlyTheTokenThatWasMadeOpensALink(f *testing.F) {
	w := asked(Question{Text: "?"})
	w.Secret = "secret"
	service := NewService(oneWait{w: w}, Options{})
	f.Add("phone", false, uint8(9), uint8(0), "\n")
	f.Add("a.b:中", true, uint8(255), uint8(0), "=")
	f.Add("", true, uint8(8), uint8(1), "")
	f.Fuzz(func(t *testing.T, channel string, readOnly bool, at, drop uint8, insert string) {
		link := Link{Channel: channel, ReadOnly: readOnly}
		token := w.Token(link)
		if got, right, err := service.OpenLink(t.Context(), token); err != nil || got.ID != w.ID || right != link {
			t.Fatalf("%+v opens as %+v: %v", link, right, err)
		}
		from := min(int(at), len(token))
		changed := token[:from] + insert + token[min(from+int(drop), len(token)):]
		if _, right, err := service.OpenLink(t.Context(), changed); changed != token && !errors.Is(err, ErrNotFound) {
			t.Fatalf("%q, changed to %q, opens as %+v: %v", token, changed, right, err)
		}
	})
}
