package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func threeSteps() Question {
	return Question{Steps: []Step{
		{Header: "Store", Text: "Which store?", Options: []Option{{"Redis", "Shared"}, {Label: "File"}}},
		{Text: "Which checks?", Multiple: true, Options: []Option{{Label: "Lint"}, {Label: "Test"}}},
		{Text: "The database's password?"},
	}}
}

func askForm(t *testing.T, p Policy, q Question) Wait {
	t.Helper()
	w, err := p.NewWait(Request{Question: q}, []Route{{Name: "phone"}, {Name: "lock", Plan: Plan{Detail: DetailLink}}}, "", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func accept(t *testing.T, w Wait, by string, answers ...Answer) Wait {
	t.Helper()
	for _, a := range answers {
		var err error
		if w, err = w.Accept(a, Actor{By: by, Person: by, Via: "phone"}, time.Now()); err != nil {
			t.Fatalf("%+v: %v", a, err)
		}
	}
	return w
}

func TestBadFormIsRefusedByItsField(t *testing.T) {
	yesNo := []Option{{Label: "Yes"}, {Label: "No"}}
	p := Policy{QuestionChars: 40, Rules: []Rule{{Approvers: []string{"ada", "bob"}, Approvals: 2}}}
	for want, q := range map[string]Question{
		"questions has 11 items":                  {Steps: slices.Repeat([]Step{{Text: "?"}}, 11)},
		"questions cannot be given with options":  {Steps: threeSteps().Steps, YesNo: true},
		"questions[1].question must not be blank": {Steps: []Step{{Text: "?"}, {}}},
		"questions[0].options[1] repeats":         {Steps: []Step{{Text: "?", Options: []Option{{Label: "A"}, {Label: "A"}}}}},
		"questions[1].multiple needs options":     {Steps: []Step{{Text: "?"}, {Text: "?", Multiple: true}}},
		"questions[1].question has 41 characters": {Steps: []Step{{Text: "?"}, {Text: strings.Repeat("x", 41)}}},
		"questions[1] asks yes or no":             {Steps: []Step{{Text: "?"}, {Text: "Deploy?", Options: yesNo}}},
	} {
		if _, err := p.NewWait(Request{Question: q}, nil, "", time.Now()); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFormOfOneIsAnOrdinaryQuestionWithAnswers(t *testing.T) {
	q := Question{Text: "The release", Steps: threeSteps().Steps[:1], Attachments: []Attachment{{ID: "f", Name: "a.txt", Size: 1}}}
	w := askForm(t, Policy{}, q)
	if got := w.Question; got.IsForm() || got.Text != "Which store?" || got.Context != "The release\n\n- **Redis**: Shared" || len(got.Attachments) != 1 {
		t.Errorf("it is stored as %+v", got)
	}
	for _, a := range []Answer{{Text: "redis"}, {Steps: []StepAnswer{{Selected: []string{"Redis"}}}}} {
		if r := accept(t, w, "ada", a).Result(); r.Answer != "Redis" || len(r.Answers) != 1 || r.Answers[0].Answer() != "Redis" {
			t.Errorf("%+v gives %+v", a, r)
		}
	}
}

func TestNoAnswerButTheWholeClosesAForm(t *testing.T) {
	w := accept(t, askForm(t, Policy{}, threeSteps()), "ada", Answer{ForStep: 1, Text: "redis", Source: "m1"})
	for _, a := range []Answer{
		{Text: "Lint"}, {Selected: []string{"Lint"}}, {Steps: make([]StepAnswer, 2)}, {Steps: make([]StepAnswer, 3)},
		{ForStep: 1, Text: "File"}, {ForStep: 3, Text: "x"}, {ForStep: 2, Selected: []string{"Redis"}},
		{Steps: []StepAnswer{{Text: "a"}, {Text: "b"}, {Text: "c"}}, Text: "and this"},
	} {
		if next, err := w.Accept(a, Actor{}, time.Now()); err == nil || next.Version != w.Version {
			t.Errorf("%+v is taken", a)
		}
	}
	if _, err := w.Accept(Answer{ForStep: 2, Text: "Lint"}, Actor{Via: "lock"}, time.Now()); err == nil {
		t.Error("a card that shows no question has answered one")
	}
	if again := accept(t, w, "ada", Answer{ForStep: 2, Text: "redis", Source: "m1"}); again.Version != w.Version {
		t.Error("a message that came twice has answered two steps")
	}
	if _, err := w.Pick("phone", 1, 0, true); !errors.Is(err, ErrOtherStep) {
		t.Errorf("a tick for another step gets %v", err)
	}
	canceled, _ := w.Cancel(Actor{}, time.Now())
	for _, r := range []Result{w.Result(), canceled.Result()} {
		if r.Answer != "" || r.Answers != nil {
			t.Errorf("the agent is told of half a form: %+v", r)
		}
	}
	if err := w.CheckImported(); err != nil {
		t.Error(err)
	}
	if w.Progress.Step = 3; w.CheckImported() == nil {
		t.Error("a form that has skipped a step can be imported")
	}
}

func TestWholeAnswerReplacesAChatsWordsAndKeepsItsFiles(t *testing.T) {
	log := []Attachment{{ID: "f", Name: "build.log"}}
	w := accept(t, askForm(t, Policy{}, threeSteps()), "bob", Answer{ForStep: 1, Attachments: log})
	rest := []StepAnswer{{Text: "lint, test"}, {Text: "none"}}

	kept := accept(t, w, "ada", Answer{Steps: append([]StepAnswer{{}}, rest...)})
	want := "1. Which store?\n(attached: build.log)\n\n2. Which checks?\nLint, Test\n\n3. The database's password?\nnone"
	if kept.Message() != want || kept.ClosedBy.By != "bob, ada" || len(kept.Answer.Attachments) != 1 {
		t.Errorf("%s answered %+v", kept.ClosedBy.By, kept.Answer)
	}
	whole := Answer{Steps: append([]StepAnswer{{Text: "File"}}, rest...)}
	changed := accept(t, w, "ada", whole)
	if changed.Message() != strings.Replace(want, "(attached", "File\n(attached", 1) || changed.ClosedBy.By != "bob, ada" || len(changed.Answer.Attachments) != 1 {
		t.Errorf("%s answered %+v", changed.ClosedBy.By, changed.Answer)
	}
	noFiles := accept(t, askForm(t, Policy{}, threeSteps()), "bob", Answer{ForStep: 1, Text: "Redis"})
	if replaced := accept(t, noFiles, "ada", whole); replaced.ClosedBy.By != "ada" || replaced.Answer.Steps[0].Message() != "File" {
		t.Errorf("%s answered %+v", replaced.ClosedBy.By, replaced.Answer)
	}
}

func TestRuleHoldsForEachStepOfAForm(t *testing.T) {
	w := accept(t, askForm(t, Policy{Rules: []Rule{{Approvers: []string{"ada"}}}}, threeSteps()), "ada", Answer{ForStep: 1, Text: "File"})
	eve := Actor{Person: "eve", Via: "phone"}
	_, answering := w.Accept(Answer{ForStep: 2, Text: "Lint"}, eve, time.Now())
	_, moving := w.GoTo(2, 1, eve, time.Now())
	for _, err := range []error{answering, moving} {
		if _, forbidden := errors.AsType[*ForbiddenError](err); !forbidden {
			t.Errorf("got %v", err)
		}
	}
}

func TestFormIsMaskedInEveryPart(t *testing.T) {
	q := threeSteps()
	q.Steps[0].Options = []Option{{"TOKEN=abc1", "PASSWORD=hunter1"}, {Label: "TOKEN=abc2"}}
	q.Steps[1], q.Steps[2] = q.Steps[2], Step{Text: "Keep SECRET=hunter3 there?"}
	open := accept(t, askForm(t, Policy{}, q), "ada", Answer{ForStep: 1, Text: "TOKEN=abc2"}, Answer{ForStep: 2, Text: "hunter2"})
	closed := accept(t, open, "ada", Answer{ForStep: 3, Text: "API_KEY=hunter4"})
	for _, v := range []View{open.View("phone").AtStep(), closed.View("phone")} {
		if shown := fmt.Sprintf("%+v", v); strings.Contains(shown, "hunter") || strings.Contains(shown, "=abc") || v.Answer.Steps[0].Selected[0] != "TOKEN=‹masked› (2)" {
			t.Errorf("a channel gets %s", shown)
		}
	}
	if err := closed.CheckImported(); err != nil || !strings.Contains(closed.Message(), "hunter2") {
		t.Errorf("the agent gets %q, and an import says %v", closed.Message(), err)
	}
}
