package slack

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/slack-go/slack"
	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

// The actions that only a form's card has. actGoTo's number is the step to move to.
const (
	actGoTo      = "goto"
	actAnswerAll = "all"
)

// otherOption is the value of the radio button that chooses no option. Slack has no other way to undo a choice.
const otherOption = "other"

// formControls returns the buttons that move through a form, and the one for its dialog.
func (c *channel) formControls(v bridge.View) (row []slack.BlockElement) {
	for _, move := range (card.Layout{Language: c.Language}).Moves(v) {
		row = append(row, slack.NewButtonBlockElement(actGoTo+":"+strconv.Itoa(move.To), "", plainText(move.Label)))
	}
	if rest := unanswered(v); len(rest) > 1 && !slices.ContainsFunc(rest, tooLargeForDialog) {
		row = append(row, slack.NewButtonBlockElement(actAnswerAll, "", plainText(c.Language.Say("form.all_at_once"))))
	}
	return row
}

// unanswered returns the steps of v's form that have no answer yet, each as an ordinary question with no more context than its own.
func unanswered(v bridge.View) (rest []bridge.Question) {
	for n := len(v.Answer.Steps) + 1; n <= len(v.Form.Steps); n++ {
		rest = append(rest, bridge.Question{Steps: v.Form.Steps}.Step(n))
	}
	return rest
}

// tooLargeForDialog reports whether a dialog would have to cut something of a step. The card can show it all.
func tooLargeForDialog(q bridge.Question) bool {
	return len(q.Options) >= maxCheckboxes || channels.UTF16Len(q.Text+q.Context) > dialogText ||
		slices.ContainsFunc(q.Options, func(label string) bool {
			return channels.UTF16Len(channels.Escape(channels.Clean(label))) > maxLabel || strings.Contains(label, "\n")
		})
}

// formDialog asks all that is left of a form at once. Its blocks are named by their step.
func (c *channel) formDialog(v bridge.View, id cardID) slack.ModalViewRequest {
	say := func(id string) *slack.TextBlockObject { return plainText(c.Language.Say(id)) }
	about := v
	about.Question, about.Form = v.Form, bridge.Question{}
	about.Question.Steps = nil
	blocks := []slack.Block{c.dialogHeading(about)}

	id.Step = len(v.Answer.Steps) + 1
	for i, q := range unanswered(v) {
		n := strconv.Itoa(id.Step + i)
		text := card.Join("\n", card.Literal(n+". "+strings.TrimSpace(q.Text), card.Bold), card.Markdown(q.Context))
		blocks = append(blocks, slack.NewDividerBlock(), richText("question"+n, text))
		label := say("dialog.label")
		if len(q.Options) > 0 {
			topic := cmp.Or(channels.Shorten(q.Header, maxLabel), c.Language.Say("form.choose"))
			blocks = append(blocks, slack.NewInputBlock("options"+n, plainText(topic), nil, c.formOptions(q)).WithOptional(true))
			label = say("form.own_words")
		}
		input := slack.NewPlainTextInputBlockElement(nil, inputID).WithMultiline(len(q.Options) == 0)
		blocks = append(blocks, slack.NewInputBlock(inputID+n, label, nil, input).WithOptional(len(q.Options) > 0))
	}
	metadata, _ := json.Marshal(dialogState{Card: id, Steps: len(v.Form.Steps)}) // plain fields cannot fail
	return slack.ModalViewRequest{
		Type: slack.VTModal, Title: say("form.questions"), Submit: say("dialog.send"), Close: say("dialog.cancel"),
		PrivateMetadata: string(metadata), Blocks: slack.Blocks{BlockSet: blocks},
	}
}

func (c *channel) formOptions(q bridge.Question) slack.BlockElement {
	var options []*slack.OptionBlockObject
	for i, label := range q.Options {
		options = append(options, slack.NewOptionBlockObject(strconv.Itoa(i), plainText(channels.Clean(label)), nil))
	}
	if q.Multiple {
		return slack.NewCheckboxGroupsBlockElement(inputID, options...)
	}
	return slack.NewRadioButtonsBlockElement(inputID, append(options, slack.NewOptionBlockObject(otherOption, plainText(c.Language.Say("form.other")), nil))...)
}

// readFormDialog returns what a form's dialog holds, and the blocks of the questions that are left blank.
func readFormDialog(values gjson.Result, d dialogState) (form []chat.Filled, blank []string) {
	for step := d.Card.Step; step <= min(d.Steps, bridge.MaxSteps); step++ {
		n := strconv.Itoa(step)
		filled, options := chat.Filled{Text: values.Get(inputID + n + "." + inputID + ".value").Str}, values.Get("options"+n+"."+inputID)
		for _, option := range append(options.Get("selected_options").Array(), options.Get("selected_option")) {
			if position, err := strconv.Atoi(option.Get("value").Str); err == nil {
				filled.Ticks = append(filled.Ticks, position)
			}
		}
		if form = append(form, filled); bridge.Blank(filled.Text) && filled.Ticks == nil {
			blank = append(blank, inputID+n)
		}
	}
	return form, blank
}
