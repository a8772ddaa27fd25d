package bridge

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// Each text of a question gets a secret, so a field that is added later and not masked fails here.
func TestChannelGetsNoSecretFromAnyText(t *testing.T) {
	const secret = "PASSWORD=hunter"
	q := Question{Thread: Thread{Title: secret}, Labels: map[string]string{"note": secret, "password": "hunter"}}
	for _, field := range reflect.ValueOf(&q).Elem().Fields() {
		switch field.Interface().(type) {
		case string:
			field.SetString(secret)
		case []string:
			field.Set(reflect.ValueOf([]string{secret}))
		}
	}
	answer := Answer{Text: secret, Selected: []string{secret}}
	w := Wait{
		Question: q, Answer: answer, Quorum: Quorum{Votes: []Vote{{Answer: answer}}}, Late: []LateReply{{Text: secret}},
		Deliveries: map[string]Delivery{"phone": {}, "desk": {Unmasked: true}},
	}
	encode := func(w Wait) string {
		data, _ := json.Marshal(w)
		return string(data)
	}
	stored := encode(w)
	for name, shown := range map[string]Wait{"by default": w.For("phone"), "with no delivery": w.For("new"), "under a tightened plan": w.Under("desk", Plan{})} {
		if got := encode(shown); strings.Contains(got, "hunter") || got != encode(shown.For("phone")) {
			t.Errorf("%s, a channel gets %s", name, got)
		}
	}
	if encode(w) != stored || encode(w.For("desk")) != stored {
		t.Error("the stored wait, or that of a channel that opted out, has changed")
	}
}

func TestEchoOfASecretThatWasAskedForIsMasked(t *testing.T) {
	for _, c := range [][3]string{{"The database's password?", "hunter2", "‹masked›"}, {"The database's password?", "use the old one", "use the old one"}, {"Which branch?", "release2", "release2"}} {
		if got := (Wait{Question: Question{Text: c[0]}, Answer: Answer{Text: c[1]}}).For("phone").Answer.Text; got != c[2] {
			t.Errorf("%q, answered %q, shows %q", c[0], c[1], got)
		}
	}
}

func TestMaskedOptionsStayApartAndSelectTheOriginal(t *testing.T) {
	q := Question{Options: []string{"TOKEN=abc1", "TOKEN=abc2", "TOKEN=‹masked›", "Neither"}, Recommended: []string{"TOKEN=abc2"}}
	shown := Wait{Question: q}.For("phone").Question
	if want := []string{"TOKEN=‹masked› (1)", "TOKEN=‹masked› (2)", "TOKEN=‹masked›", "Neither"}; !slices.Equal(shown.Options, want) || shown.Recommended[0] != want[1] {
		t.Fatalf("the channel gets %+v", shown)
	}
	for i, label := range shown.Options {
		if a, err := (Answer{Selected: []string{label}}).checked(q); err != nil || !slices.Equal(a.Selected, q.Options[i:i+1]) {
			t.Errorf("%q selects %q, %v", label, a.Selected, err)
		}
	}
}
