package cli

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// HistoryQuery joins arguments into a query. It puts back the quotes that the shell took from a phrase.
func HistoryQuery(args []string) string {
	phrase := regexp.MustCompile(`^(project:|agent:|by:)?([^"]*\s[^"]*)$`)
	terms := make([]string, len(args))
	for i, arg := range args {
		terms[i] = phrase.ReplaceAllString(arg, `$1"$2"`)
	}
	return strings.Join(terms, " ")
}

// PrintHistory writes a line for each closed wait. Under it go a form's answers, and then any corrections.
func PrintHistory(out io.Writer, waits []client.Wait) error {
	table := newTable(out)
	fmt.Fprintln(table, "AGO\tFROM\tQUESTION\tBY\tANSWER")
	for _, w := range waits {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", ago(w.ResolvedAt), from(w), subject(w), cell(w.By, 20), outcome(w))
		for i, a := range steps(w) {
			fmt.Fprintf(table, "\t\t  %d. %s\t\t%s\n", i+1, terminal.Line(a.Question, 75), stepAnswer(a))
		}
		for _, c := range w.Corrections {
			fmt.Fprintf(table, "%s\t\t\t%s\t(correction) %s\n", ago(c.At), cell(c.By, 20), terminal.Line(c.Message, 80))
		}
	}
	return table.Flush()
}

// steps returns a form's answers. A form of one question reads as any other wait.
func steps(w client.Wait) []client.FormAnswer {
	if len(w.Answers) < 2 {
		return nil
	}
	return w.Answers
}

func stepAnswer(a client.FormAnswer) string {
	step := bridge.StepAnswer{Selected: a.Selected}
	if a.Answer != strings.Join(a.Selected, ", ") {
		step.Text = a.Answer
	}
	return withFiles(terminal.Line(strings.ReplaceAll(step.Message(), "\n", " · "), 80), a.Attached)
}

func outcome(w client.Wait) string {
	text := terminal.Line(w.UserMessage, 80)
	switch {
	case w.AtDesk == "messaged":
		return "(continued with a message)"
	case w.AtDesk != "":
		return "(at the desk: " + w.AtDesk + ")"
	case w.Status != client.Answered:
		return "(" + w.Status + ")"
	case w.Approved != nil && !*w.Approved && len(w.Selected) == 0:
		text = "(no) " + text
	case len(steps(w)) > 0:
		text = fmt.Sprintf("(%d answers)", len(w.Answers))
	}
	var names []string
	for _, image := range w.Images {
		names = append(names, cmp.Or(image.Name, image.ID))
	}
	for _, file := range w.Files {
		names = append(names, cmp.Or(file.Name, file.ID))
	}
	// A file that came with one answer of a form is named there.
	for _, a := range steps(w) {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(a.Attached, name) })
	}
	return withFiles(text, names)
}

func withFiles(text string, names []string) string {
	if len(names) == 0 {
		return text
	}
	return strings.TrimSpace(text + " (attached: " + terminal.Line(strings.Join(names, ", "), 80) + ")")
}
