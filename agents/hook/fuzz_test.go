package hook

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/askbridge/askbridge/bridge"
)

func FuzzToolInputIsShownWholeAsCodeAndOnlyYesAllows(f *testing.F) {
	for _, input := range []string{
		"{\"command\": \"ZQ\\n```\\n# ZQ\\u202e\", \"ZQ\": [\"ZQ\"]}",
		`{"file_path": "ZQ", "old_string": "ZQ\r\n", "new_string": "~~~ZQ"}`,
		`{"file_path": "ZQ", "content": "ZQ"}`,
		`{"questions": [{"question": "ZQ?", "header": "h", "multiSelect": true, "options": [{"label": "a", "description": "b"}]}]}`,
	} {
		f.Add("Bash", input, "/ZQ\n```")
	}
	f.Fuzz(func(t *testing.T, tool, input, dir string) {
		var value any
		if json.Unmarshal([]byte(input), &value) != nil {
			return
		}
		// Decoding drops a repeated key's earlier value, for the agent as for us.
		meant, _ := json.Marshal(value)
		source := []byte(Describe([]byte(input), dir))
		for block := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
			if block.Kind() != ast.KindFencedCodeBlock {
				t.Fatalf("%q makes a %s:\n%s", input, block.Kind(), source)
			}
		}
		hidden := strings.ContainsFunc(string(source), func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' })
		if want := min(strings.Count(input, "ZQ"), strings.Count(string(meant), "ZQ")); hidden || !strings.Contains(input, `\u005`) && strings.Count(string(source), "ZQ") < want {
			t.Fatalf("%q is shown as %q", input, source)
		}

		_, _, _ = Questions([]byte(input)) // It may refuse the input, but not panic.

		var printed strings.Builder
		prompt, err := Call{Input: Input{Name: "PermissionRequest", Tool: tool, ToolInput: []byte(input)}, Stdout: &printed}.PermissionPrompt(Object{"behavior": "allow"})
		if err != nil {
			return
		}
		err = prompt.Deliver(t.Context(), bridge.Result{Status: bridge.Answered, Answer: dir, Approved: new(false)})
		if err != nil || !strings.Contains(printed.String(), `"decision":{"behavior":"deny"`) {
			t.Fatalf("a no to %q prints %s: %v", input, &printed, err)
		}
	})
}
