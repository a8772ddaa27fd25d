package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// A form is asked here one question at a time, and sent whole after the last.

// front returns the wait in front, with a form's next question as its own.
func (in *inbox) front() client.Wait {
	w := in.queue[0]
	if len(w.Questions) == 0 {
		return w
	}
	given, begun := in.forms[w.ID]
	if !begun {
		// It goes on from where a chat left off. What happens there from now on does not move the question under a typist.
		given = slices.Clone(w.Progress)
		in.forms[w.ID] = given
	}
	form := bridge.Question{Text: w.Question, Context: w.Context, Steps: rest.Steps(w.Questions)}
	step := form.Step(len(given) + 1)
	var answered []string
	for i, a := range given {
		said := bridge.StepAnswer{Text: a.Message, Selected: a.Options, Attached: a.Attached}.Message()
		answered = append(answered, fmt.Sprintf("%d. %s → %s", i+1, w.Questions[i].Question, said))
	}
	w.Context = join("\n\n", form.Title(), strings.Join(answered, "\n"), step.Context)
	w.Header = join(" · ", w.Header, fmt.Sprintf("question %d of %d", len(given)+1, len(w.Questions)), step.Header)
	w.Question, w.Options, w.Multiple = step.Text, step.Options, step.Multiple
	return w
}

// answerStep takes the answer to the question of a form that is in front.
func (in *inbox) answerStep(ctx context.Context, text string, reply client.Reply) {
	w := in.queue[0]
	given := append(slices.Clone(in.forms[w.ID]), client.FormReply{Message: reply.Message, Options: reply.Options})
	if len(given) < len(w.Questions) {
		in.showStep(given)
		return
	}
	in.finish(ctx, text, fmt.Sprintf("Saved: all %d answers.", len(given)), func(ctx context.Context, id string) error {
		return in.server.Respond(ctx, id, client.Reply{Answers: given})
	})
}

// back returns to a form's previous question.
func (in *inbox) back() {
	if given := in.forms[in.queue[0].ID]; len(given) > 0 {
		in.showStep(given[:len(given)-1])
	} else {
		in.screen.say("There is no earlier question to go back to.")
	}
}

// showStep has the question after the given answers shown. As with a new wait, no line that was begun before then is sent to it.
func (in *inbox) showStep(given []client.FormReply) {
	in.forms[in.queue[0].ID], in.shownAt = given, time.Time{}
	in.screen.setPrompt("")
	time.Sleep(pasteGap)
}
