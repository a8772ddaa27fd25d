package markdown

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// costly returns sources of about size bytes that are hard on a Markdown or TeX parser.
func costly(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	half := func(unit string) string { return strings.Repeat(unit, size/2/len(unit)) }
	sources := map[string]string{
		"brackets":        half("[") + half("]"),
		"emphasis":        half("*a ") + half("b_ "),
		"braces":          "$$" + half("{") + half("}") + "$$",
		"blank in a list": strings.Repeat("- ", 15) + "a" + strings.Repeat("\n", min(size, maxLines-1)),
		"padded table":    half("|a")[:size/4] + "\n" + half("|-")[:size/4] + "\n" + strings.Repeat("a\n", min(size/4, maxLines/2)),
		"escaped pipes":   "|a|\n|-|\n|`" + fill(`\|`) + "`|",
		"escaped cells":   "|a|\n|-|\n" + strings.Repeat("|`a\\|b` `c\\|d`|\n", min(size/16, maxCells-2)),
		"code":            "```py\n" + fill(strings.Repeat(`"\`, 240) + "\n")[:min(size/2, maxHighlighted-1)],
	}
	for _, unit := range []string{
		">", "> ", "- ", "1. ", "[a](", "![", "**a", "~~a ", "`a``", "<a", "$a ", `\(`, "$x$ ", "a@", "a ", "a.b ", "&a", "www.a(", "a| ",
		"$$            a\n", "\\[            a\n", "# [a](b) *c* $d$\n", "```go\nif x {}\n```\n\n\n\n\n",
	} {
		sources[unit] = fill(unit)
	}
	return sources
}

// renderCostly checks that a source loses no text, and takes no more memory than its share of the largest one's.
func renderCostly(t testing.TB, source string, size int) {
	const fixed, largest = 20 << 20, 280 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	block, inline := Render(source+"\nEND"), Inline(source+"\nEND")
	runtime.ReadMemStats(&after)
	if spent := int(after.TotalAlloc - before.TotalAlloc); spent > fixed+largest/maxSource*min(size, maxSource) {
		t.Errorf("rendering allocated %d MiB", spent>>20)
	}
	if !strings.Contains(string(block), "END") || !strings.Contains(string(inline), "END") {
		t.Error("the end of the source is lost")
	}
}

func TestCostlySourceTakesBoundedMemoryAndLosesNoText(t *testing.T) {
	for name, source := range costly(1 << 10) {
		t.Run(name, func(t *testing.T) { renderCostly(t, source, 1<<10) })
	}
	// These are quadratic, so at this size only the meter keeps them small.
	large := costly(32 << 10)
	for _, name := range []string{"padded table", "> ", "- ", "1. ", "[a](", "![", "brackets"} {
		t.Run("large "+name, func(t *testing.T) { renderCostly(t, large[name], 32<<10) })
	}
}

// BenchmarkCostlySource makes the same checks at the largest size that is parsed, and at the largest that is asked.
func BenchmarkCostlySource(b *testing.B) {
	for _, size := range []int{maxSource - 100, 1_000_000} {
		for name, source := range costly(size) {
			b.Run(fmt.Sprint(size, " ", name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					renderCostly(b, source, size)
				}
			})
		}
	}
}

func TestSourceBeyondALimitIsShownWholeAsPlainText(t *testing.T) {
	for limit, source := range map[string]string{
		"size":  "# <b>\n" + strings.Repeat("a", maxSource),
		"lines": strings.Repeat("*a*\n\n", maxLines/2+1),
		"depth": strings.Repeat("> - ", maxDepth) + "a",
		"cells": strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100) + strings.Repeat("\na", 100),
		"code":  strings.Repeat("```\na\n```\n", maxCodeBlocks+1),
		"marks": strings.Repeat("[a](", 2000) + strings.Repeat("a", 8000),
	} {
		if got := Render(source); got != plain(source) || visible(string(got)) != source+"\n" {
			t.Errorf("over the limit on %s, the result starts %.80q", limit, got)
		}
	}
}

func TestFormulasBeyondALimitAreShownAsTheirSource(t *testing.T) {
	for formula, typeset := range map[string]int{"$x$": maxFormulas, "$" + strings.Repeat("x1", maxFormulaBytes/8) + "$": 4} {
		got := string(Render(strings.Repeat(formula+"\n\n", typeset+1)))
		if strings.Count(got, "<math") != typeset || !strings.HasSuffix(got, formula+"</code></p>\n") {
			t.Errorf("%d formulas are typeset, want %d", strings.Count(got, "<math"), typeset)
		}
	}
}

func TestLongOrdinaryDocumentKeepsItsFormatting(t *testing.T) {
	section := "## Step\n\nRun **this** on `main` ([why](https://example.com)).\n\n- one\n  - two\n\n```\nreturn f(a[i], *b)\n```\n\n"
	if got := string(Render(strings.Repeat(section, maxCodeBlocks))); strings.Count(got, "<strong>") != maxCodeBlocks {
		t.Errorf("the result starts %.80q", got)
	}
}
