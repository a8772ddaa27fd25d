package mcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
)

// Result is what a tool returns.
type Result = mcpgo.CallToolResult

// waitReport is the JSON that the ask tools return.
type waitReport struct {
	Status      bridge.Status   `json:"status"`
	WaitID      string          `json:"wait_id"`
	Answer      string          `json:"answer"`
	Selected    []string        `json:"selected"`
	Answers     []stepReport    `json:"answers,omitempty"`
	Approved    *bool           `json:"approved,omitempty"`
	Note        string          `json:"note,omitempty"`
	Files       []fileReport    `json:"files,omitempty"`
	ImagePaths  []string        `json:"image_paths,omitempty"`
	By          string          `json:"by"`
	Via         string          `json:"via"`
	AnsweredAt  time.Time       `json:"answered_at,omitzero"`
	Messages    []messageReport `json:"messages,omitempty"`
	Next        string          `json:"next"`
	Uncollected []string        `json:"uncollected,omitempty"`
}

// report waits for up to block and tells the model how the wait stands. attempt is
// the number for its next call.
func (c *Call) report(ctx context.Context, waitID string, block time.Duration, attempt int) (*Result, error) {
	resume := fmt.Sprintf(`resume_wait with {"wait_id": %q, "attempt": %d}`, waitID, attempt)
	r, err := c.await(ctx, waitID, block, bridge.MessagesEnd)
	if errors.Is(err, bridge.ErrUnavailable) {
		return nil, fmt.Errorf("%w. This is not approval, and the question is kept: call %s", err, resume)
	}
	if err != nil {
		return nil, err
	}
	messages := c.takeMessages(ctx)
	return jsonResult(waitReport{
		Status: r.Status, WaitID: r.WaitID, Answer: r.Answer, Selected: append([]string{}, r.Selected...), Answers: stepReports(r.Answers),
		Approved: r.Approved, Note: r.Note, By: r.By, Via: r.Via, Uncollected: r.Uncollected,
		AnsweredAt: r.AnsweredAt.UTC().Truncate(time.Second), Messages: reportMessages(messages), Next: withMessages(messages, next(r, resume)),
		Files: reportFiles(r.Files), ImagePaths: savedPaths(r.Images),
	}, r.Images...), nil
}

func next(r bridge.Result, resume string) string {
	const stop = " This is not approval: do not take the step that you asked about. "
	var text string
	switch r.Status {
	case bridge.Pending:
		text = "Nobody has answered yet. This is not approval. Call " + resume + " now to keep waiting, and do not ask again."
		if r.Undelivered {
			text += " No channel could deliver the question, so only the console shows it: say so in your reply, and that `askbridge status` gives the cause."
		}
	case bridge.Expired:
		text = "The question expired unanswered." + stop + "Call ask_human again if you still need an answer."
	case bridge.Canceled:
		text = "The question was canceled." + stop + "Call ask_human only if you have something else to ask."
	case bridge.Interrupted:
		text = "The question closed because its session had ended." + stop + "Call ask_human again if you still need an answer."
	default:
		if r.Approved != nil && !*r.Approved {
			text = "The person did not say yes." + stop + "Follow what they wrote, if anything."
		}
	}
	if len(r.Uncollected) > 0 {
		text += " Other questions of yours have been answered: call resume_wait with each id in \"uncollected\"."
	}
	return strings.TrimSpace(text)
}

// jsonResult returns value as one text block, then the images. With images it has
// no structuredContent, because several clients would then show the model only that.
func jsonResult(value any, images ...bridge.Attachment) *Result {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // This cannot fail for strings, booleans and lists of them.
	result := Text(strings.TrimSpace(text.String()), images...)
	if len(images) == 0 {
		result.StructuredContent = value
	}
	return result
}

// Text returns one text block, then the images.
func Text(text string, images ...bridge.Attachment) *Result {
	return &Result{Content: append([]mcpgo.Content{mcpgo.NewTextContent(text)}, ImageBlocks(images)...)}
}

// ImageBlocks returns images as the content of a result.
func ImageBlocks(images []bridge.Attachment) (blocks []mcpgo.Content) {
	for _, image := range images {
		blocks = append(blocks, mcpgo.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.Type))
	}
	return blocks
}
