package aiia

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
)

// quotedLength is enough of a question for its author to know it again.
const quotedLength = 2000

// FeedbackText lays an answer out as interactive_feedback does. The labels are
// Chinese in every language, since users' prompts refer to them.
func FeedbackText(r bridge.Result, suffix string) string {
	var parts []string
	typed := cmp.Or(r.Typed(), r.TypedAs)
	switch {
	case r.Approved != nil:
		typed = r.Message()
	case len(r.Selected) > 0:
		parts = append(parts, "选择的选项: "+strings.Join(r.Selected, ", "))
	}
	if typed = strings.TrimSpace(typed); typed != "" {
		parts = append(parts, "用户输入: "+typed)
	}
	for i, image := range r.Images {
		name := cmp.Or(image.Name, fmt.Sprint("image_", i+1))
		parts = append(parts, fmt.Sprintf("=== 图片 %d ===\n文件名: %s\n类型: %s\n大小: %s", i+1, name, image.Type, fileSize(image.Size)))
	}
	return strings.TrimSuffix(strings.Join(parts, "\n\n"), suffix) + suffix
}

func fileSize(bytes int) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.1f KB", float64(bytes)/(1<<10))
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	}
}

// EarlierText gives the answer to an earlier question in place of asking a new one.
// It avoids the layout of an answer, so that the agent cannot take it for the new one's.
func EarlierText(earlier bridge.Question, r bridge.Result) string {
	quote := func(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") }
	return "Your new question has not been asked. The person has meanwhile answered your earlier question:\n\n" +
		quote(fit.Cut(earlier.Context, quotedLength)) +
		"\n\nTheir answer to that earlier question:\n\n" +
		quote(cmp.Or(strings.TrimSpace(r.Message()), "(only the attached images)")) +
		"\n\nThis does not answer or approve the new question. Call interactive_feedback again if you still need to ask it."
}
