package card_test

import (
	"slices"
	"testing"

	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/internal/markup/markuptest"
)

func TestMarkdownStaysReadableAsPlainText(t *testing.T) {
	for source, want := range map[string]string{
		"**Rename** user_id in a.b-c (v1.2)! Vec<T> && <!channel>": "Rename user_id in a.b-c (v1.2)! Vec<T> && <!channel>",
		"<div>\n<!-- note -->\n</div>":                             "<div>\n<!-- note -->\n</div>",
		"<script>\nx\n</script>":                                   "<script>\nx\n</script>",
		"Run:\n```sh\nrm *\n\tdone":                                "Run:\n\nrm *\n\tdone",
		"# Plan\n3. a\n   - b\n4. c":                               "Plan\n\n3. a\n  • b\n4. c",
		"do ~~*not* ever~~ drop it":                                "do ~~not ever~~ drop it",
		"> a\n>\n> b\n\nc":                                         "> a\n> \n> b\n\nc",
		"| a | b |\n|---|---|\n| 1 | 2 |":                          "a │ b\n1 │ 2",
		`\*a\* &lt; C:\dir ` + "`&lt; \\*`":                        `\*a\* &lt; C:\dir &lt; \*`,
		"[a *b*](https://go.dev) <https://go.dev> <a@go.dev>":      "a b (https://go.dev) https://go.dev a@go.dev",
		"[x](javascript:go()) ![](/a.png) <tg://user?id=1>":        "[x](javascript:go()) ![](/a.png) <tg://user?id=1>",
		"safe\u202egnp.exe\x1b[2J":                                 "safe\ufffdgnp.exe\ufffd[2J",
	} {
		if got := card.Markdown(source).Plain(); got != want {
			t.Errorf("%q reads\n%q, want\n%q", source, got, want)
		}
	}
}

func TestMarkdownLosesNoContent(t *testing.T) {
	markuptest.KeepsContent(t, func(source string) string { return card.Markdown(source).Plain() })
}

func TestMarkdownKeepsStylesAndOnlySafeLinks(t *testing.T) {
	got := card.Markdown("***a***~~b~~`c`[d](HTTPS://go.dev/a|b)[e](!channel)\n```go\nf\n```")
	want := card.Text{
		{Text: "a", Style: card.Bold | card.Italic},
		{Text: "b", Style: card.Strike},
		{Text: "c", Style: card.Code},
		{Text: "d", URL: "https://go.dev/a%7Cb"},
		{Text: "[e](!channel)\n\n"},
		{Text: "f", Style: card.Pre, Syntax: "go"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
