package fit_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
	"github.com/askbridge/askbridge/internal/fit"
	"github.com/askbridge/askbridge/queue/bolt"
)

func TestFittedQuestionCanBeAskedAndShowsWhatItCan(t *testing.T) {
	store, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	service := nodetest.New(store, node.Options{})
	many, long := make([]string, bridge.MaxOptions+1), strings.Repeat("长", bridge.MaxText)
	for i := range many {
		many[i] = strconv.Itoa(i)
	}
	for name, c := range map[string]struct {
		q       bridge.Question
		options int
		ending  string
	}{
		"blank and repeated options": {bridge.Question{Text: "Go?", Options: []string{"a", " ", "a"}, Recommended: []string{"a", "a", " "}}, 1, "Go?"},
		"no option left":             {bridge.Question{Text: "Go?", Options: []string{""}, Multiple: true}, 0, "Go?"},
		"too many options":           {bridge.Question{Context: "Go?", Options: many, Recommended: many}, bridge.MaxOptions, "Go?\n\n- 100"},
		"options beside yes and no":  {bridge.Question{Context: "Go?", Options: []string{"a"}, YesNo: true, Multiple: true}, 0, "Go?\n\n- a"},
		"text of the greatest size":  {bridge.Question{Text: long}, 0, "长"},
		"text and options too long":  {bridge.Question{Text: long, Options: []string{"a", long}}, 1, "长..."},
	} {
		q := fit.Question(c.q)
		_, err := service.Ask(t.Context(), bridge.Request{Question: q})
		if err != nil || len(q.Options) != c.options || !strings.HasSuffix(q.Text+q.Context, c.ending) {
			t.Errorf("%s: %d options, text %.30q, error %v", name, len(q.Options), q.Text+q.Context, err)
		}
	}
}
