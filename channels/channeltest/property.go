package channeltest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
)

// Check tries a property on the same n inputs at every run, so that a failure is never a matter of luck.
func Check(t *testing.T, n int, property func(*rapid.T)) {
	t.Helper()
	check := rapid.MakeFuzz(property)
	for seed := range n {
		input := make([]byte, 1<<15)
		_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(input) // never fails
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { check(t, input) }) {
			return
		}
	}
}

// Awkward returns pieces of text that some service obeys, drops, escapes or counts twice.
func Awkward() []string {
	return []string{
		"word ", "😀", "中", "\n", "\n\n", "\t", "\x00", "\u202e", "\xff", "&", "<", ">", `"`, `\`, "**", "_", "`", "```\n", "> ", "- ",
		"<b>", "&lt;", "@name ", "@here ", "<!channel>", "<@U01>", "[a](https://go.dev)", "[b](http://box)", "[c](!here)", "$(id)", "]]>",
	}
}

// The last words of a question, its context and its answer, as Waits draws them. A message that lacks one was cut.
const (
	questionEnd = "QEND"
	contextEnd  = "CEND"
	answerEnd   = "AEND"
)

// Text draws awkward text, from a few characters to many thousands.
func Text() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		unit := strings.Join(rapid.SliceOfN(rapid.SampledFrom(Awkward()), 1, 8).Draw(t, "pieces"), "")
		return "x" + strings.Repeat(unit, rapid.SampledFrom([]int{1, 1, 4, 30, 500}).Draw(t, "times"))
	})
}

// Waits draws a wait with any question, context and options, as it is when open and then when answered.
func Waits(t *rapid.T) (open, answered bridge.Wait) {
	q := bridge.Question{Text: Text().Draw(t, "question") + questionEnd, Context: Text().Draw(t, "context") + "\n\n" + contextEnd}
	label := []rune(Text().Draw(t, "label"))
	for i := range rapid.SampledFrom([]int{0, 2, 3, 20, 21, bridge.MaxOptions}).Draw(t, "options") {
		q.Options = append(q.Options, fmt.Sprint(i, string(label[:min(len(label), 90)])))
	}
	if flag := rapid.Bool().Draw(t, "multiple, or yes or no"); len(q.Options) > 0 {
		q.Multiple, q.Recommended = flag, q.Options[:1]
	} else {
		q.YesNo = flag
	}
	now := time.Now()
	name := bridge.Label(Text().Draw(t, "name"), bridge.MaxLabel)
	open = bridge.Wait{
		ID: "wait_01890a5d-ac96-774b-bcce-b302099a8057", Status: bridge.Pending, Question: q, CreatedAt: now, Deadline: now.Add(time.Hour),
		Asker:  bridge.Asker{Session: "session", Project: "shop", Branch: name, Agent: name},
		Events: []bridge.Event{{Type: bridge.EventCreated, Rev: 1, At: now, Deadline: now.Add(time.Hour)}},
	}
	answered = open
	answered.Status, answered.ClosedAt, answered.ClosedBy = bridge.Answered, now, bridge.Actor{By: name, Via: "console"}
	answered.Answer.Text = Text().Draw(t, "answer") + answerEnd
	answered.Events = []bridge.Event{open.Events[0], {Type: bridge.EventResponded, Rev: 2, At: now}}
	return open, answered
}

// MarksCuts fails unless shown, the text of w's card, has the end of all that w holds, or says that it has not.
func MarksCuts(t *rapid.T, w bridge.Wait, shown string) {
	whole := strings.Contains(shown, questionEnd) && strings.Contains(shown, contextEnd)
	if !whole && !strings.Contains(shown, "✂") {
		t.Fatalf("the question or its context is cut with no note:\n%s", shown)
	}
	if w.Status == bridge.Answered && !regexp.MustCompile(`(?s)Answered.*(`+answerEnd+`|…)`).MatchString(shown) {
		t.Fatalf("the answer is missing, or is cut with no mark:\n%s", shown)
	}
}
