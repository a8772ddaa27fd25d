package markdown

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/markup/markuptest"
)

// visible returns the text of rendered HTML.
func visible(markup string) string {
	return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(markup, ""))
}

func renders(t *testing.T, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		if got := string(Render(source)); !strings.Contains(got, want) {
			t.Errorf("%q gives\n%s\nwhich lacks\n%s", source, got, want)
		}
	}
}

func TestMarkdownBecomesHTML(t *testing.T) {
	renders(t, map[string]string{
		"# Plan":                  "<h2>Plan</h2>",
		"one\r\ntwo":              "one<br>two",
		"**src/** ~~old~~ *new*":  "<strong>src/</strong> <del>old</del> <em>new</em>",
		"- [x] done\n- [ ] to do": "☑</span> done</li>\n<li><span class=\"task\">☐</span> to do",
		"|a|\n|-:|\n|1|":          "<div class=\"table\" tabindex=\"0\"><table>\n<thead>\n<tr>\n<th align=\"right\">a</th>",
		"```\nunclosed <b>":       `<pre tabindex="0"><code>unclosed &lt;b&gt;`,
	})
}

func TestCodeIsColouredByClass(t *testing.T) {
	renders(t, map[string]string{
		"```go\nif iffy(\"//\", 1) // why\n```": `<span class="k">if</span> <span class="nf">iffy</span>(<span class="s">&#34;//&#34;</span>, ` +
			`<span class="m">1</span>) <span class="c">// why</span>`,
		"```SQL\nDROP table t\n```":     `<span class="k">DROP</span> <span class="k">table</span> t`,
		"```sh\nrm -rf $DIR a#b\n```":   `rm <span class="m">-rf</span> <span class="na">$DIR</span> a#b`,
		"```yaml\nurl: http://x\n```":   `<span class="na">url</span>: http://x`,
		"```diff\n-a\n+b\n```":          "<span class=\"gd\">-a\n</span><span class=\"gi\">+b\n</span>",
		"```\ndiff --git a b\n+b\n```":  `<span class="gi">+b`,
		"```mermaid\ngraph <TD>\n```":   "<p class=\"caption\">mermaid</p>\n<pre tabindex=\"0\"><code>graph &lt;TD&gt;",
		"```go main.go\npackage x\n```": `<p class="caption">go main.go</p>`,
	})
}

func TestEveryGrammarColoursAndKeepsItsCode(t *testing.T) {
	const code = "<a b=\"c\"> key: 1 # x\nRUN f('it\\'s', `é`) /* 中 */ -- $y\n\"\"\"open\n"
	for _, language := range strings.Fields("go ts py rust c java ruby php lua sh sql docker json yaml toml css html") {
		got, known := newHighlighter().highlight(language, code)
		if !known || !strings.Contains(got, "<span") || visible(got) != code {
			t.Errorf("%s gives %s", language, got)
		}
	}
}

func TestOnlyWebAndMailAddressesBecomeLinks(t *testing.T) {
	const rest = `" rel="noopener noreferrer" target="_blank">`
	renders(t, map[string]string{
		"[a](https://example.com/?x&y)":                          `<a href="https://example.com/?x&amp;y` + rest + "a</a>",
		"see https://example.com.":                               `<a href="https://example.com` + rest + "https://example.com</a>.",
		"<ada@example.com>":                                      `<a href="mailto:ada@example.com` + rest,
		"![chart](http://example.com/c.png)":                     `<p><a href="http://example.com/c.png` + rest + "chart</a></p>",
		"![](http://example.com/c.png)":                          rest + "http://example.com/c.png</a>",
		"[![b](https://example.com/b.svg)](https://example.com)": rest + "b (https://example.com/b.svg)</a>",
		"[a](javascript:alert(1))":                               "<p>[a](javascript:alert(1))</p>",
		"[a](&#106;avascript:x)":                                 "<p>[a](&amp;#106;avascript:x)</p>",
		"[a](/api/waits) ![b](data:image/png,x)":                 "<p>[a](/api/waits) ![b](data:image/png,x)</p>",
		"[a](//example.com) <file:///etc>":                       "<p>[a](//example.com) &lt;file:///etc&gt;</p>",
	})
}

func TestWhatIsNotMarkdownStaysAsWritten(t *testing.T) {
	for _, source := range []string{
		"Vec<T> && <!channel>", "<script>alert(1)</script>", `<img src=x onerror="y">`, "<!-- and then drop it -->", "Box<std::io::Error>",
		"[//]: # (and then drop it)", "rm -rf build/*/tmp/* a/**/b/**/c", "2*3*4", "1~2 or 3~4",
		"$5 or $6", "$5-$6", "US$5 or 6$", "$HOME/$USER", "${A}/${B}", "$PATH:$(pwd)", "$ 1 $", "$$", "$$ unclosed",
		`\[x\]`, `\[ \] and \[x\] done`, `see \[1\]`, `grep \[0-9\]`, `\[^a\]`, `\[a=b\]`, `\[i_0, j\]`,
	} {
		for _, got := range []string{string(Render(source)), string(Inline(source))} {
			if strings.TrimSpace(visible(got)) != source || strings.Contains(got, "<math") {
				t.Errorf("%q gives %s", source, got)
			}
		}
	}
}

func TestNoContentIsLost(t *testing.T) {
	markuptest.KeepsContent(t, func(source string) string {
		return visible(strings.NewReplacer("<br>", "\n", `<li value="`, `<li>`).Replace(string(Render(source))))
	})
	for _, question := range markuptest.Phrases() {
		if got := visible(string(Inline(question))); got != question {
			t.Errorf("the heading of %q reads %q", question, got)
		}
	}
}

func TestEmphasisAroundWholeWordsRenders(t *testing.T) {
	renders(t, map[string]string{
		"**Note:** (*really*), _two words_.":       "<strong>Note:</strong> (<em>really</em>), <em>two words</em>.",
		"**`a`**'s **$5** **-f** **a *b* c**":      "<strong><code>a</code></strong>'s <strong>$5</strong> <strong>-f</strong> <strong>a <em>b</em> c</strong>",
		"请**确认**部署":                                "请<strong>确认</strong>部署",
		"[*a*](https://go.dev) **https://go.dev**": "<em>a</em></a> <strong><a href=",
		"- a\n  - b\n* c\n\n2. d":                  "<li>b</li>\n</ul>\n</li>\n</ul>\n<ul>\n<li>c</li>\n</ul>\n<ol start=\"2\">\n<li value=\"2\">d",
	})
}

func TestNothingIsHidden(t *testing.T) {
	renders(t, map[string]string{
		"|a|\n|-|\n|`x || y`|":             "<td><code>x || y</code></td>",
		"|a|\n|-|\n|1|and drop it|\n# h":   "<td>1|and drop it</td>",
		`[a](https://example.com "title")`: "</a> “title”",
		"`rm \u202Etxt.exe`":               "rm ‹U+202E›txt.exe",
	})
}

func TestMathKeepsItsBackslashes(t *testing.T) {
	const braces = `<mo stretchy="false">{</mo><mi>x</mi><mo stretchy="false">}</mo></math>`
	renders(t, map[string]string{
		`$\{x\}$`:                  "<math>" + braces,
		`设\(\{x\}\)则`:              "设<math>" + braces + "则",
		`$$\{x\}$$`:                `<span class="math" tabindex="0"><math display="block">` + braces,
		"\\[\n\\{x\\}\n\\]\nafter": `<math display="block">` + braces + "</span></p>\n<p>after</p>",
		"> $$\n> \\{x\\}\n> $$":    `<math display="block">` + braces,
		"```math\n\\{x\\}\n```":    `<math display="block">` + braces,
		"$$\na\n=\nb\n$$":          "<mi>a</mi><mo>=</mo><mi>b</mi>",
		`\[a = b\]`:                `<math display="block"><mi>a</mi><mo>=</mo>`,
		`so \[x^2\]`:               `<math display="block"><msup>`,
		`\[\alpha\]`:               `<math display="block"><mi>α`,
		"$a*b*c$":                  "<mo>∗</mo><mi>b</mi><mo>∗</mo>",
		`$\odd{<x>}\,$`:            `<code class="tex">$\odd{&lt;x&gt;}\,$</code>`,
		"`$x$` \\$x$":              "<code>$x$</code> \\$x$",
	})
}

func TestInlineHasNoBlocks(t *testing.T) {
	for source, want := range map[string]string{
		"":                      "",
		"Drop `users`?":         "Drop <code>users</code>?",
		"# 1. **or** - 2":       "# 1. <strong>or</strong> - 2",
		"    one\n\n    two\n":  "one<br>two",
		"[ ] is it $x$ or not?": "[ ] is it <math><mi>x</mi></math> or not?",
	} {
		if got := string(Inline(source)); got != want {
			t.Errorf("%q gives %q", source, got)
		}
	}
}
