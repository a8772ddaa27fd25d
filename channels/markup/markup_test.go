package markup

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestMessage(t *testing.T) {
	marks := Marks{Bold: "**", Italic: "_"}
	for want, spans := range map[string][]Span{
		` a*b_c <d> \e `:             {{Text: ` a*b_c <d> \e `}},
		"do **not** run":             {{Text: "do "}, {Text: "not ", Style: Bold}, {Text: "run"}},
		"a || b || c":                {{Text: "a "}, {Text: " b ", Style: Spoiler}, {Text: " c"}},
		"**run `ls` now**":           {{Text: "run ", Style: Bold}, {Text: "ls", Style: Bold | Code}, {Text: " now", Style: Bold}},
		"`` `pwd` ``":                {{Text: "`pwd`", Style: Code}},
		"[a **b**](<http://x/(1)>)":  {{Text: "a ", URL: "http://x/(1)"}, {Text: "b", Style: Bold, URL: "http://x/(1)"}},
		"try\n````md\n```\n````\nok": {{Text: "try"}, {Text: "```", Style: Pre | Bold, Language: "md"}, {Text: "ok"}},
		"> a\n> b\n\nc":              {{Text: "a\nb", Style: Quote}, {Text: "\nc"}},
		"Yes.":                       {{Text: "Yes", Style: Bold | Code}, {Text: "."}},
		"~~yes~~":                    {{Text: "yes", Style: Strike}},
		"> yes":                      {{Text: "yes", Style: Quote}},
		"[ok](http://x)":             {{Text: "ok", URL: "http://x"}},
	} {
		if got := marks.Message(spans); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTableKeepsEveryCell(t *testing.T) {
	const want = "| a | |\n| --- | --- |\n| b\\|c | d<br>e |"
	if got := Table(gjson.Parse(`[["a"], ["b|c", "d\ne"]]`), gjson.Result.String); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
