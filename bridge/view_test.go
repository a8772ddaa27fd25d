package bridge

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// fillTexts sets each string under v, however deep, to text of its path. Each list and map gets one item.
func fillTexts(v reflect.Value, path string, text func(path string) string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text(path))
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fillTexts(value, path+"."+field.Name, text)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillTexts(v.Elem(), path, text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillTexts(v.Index(0), path, text)
	case reflect.Map:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fillTexts(key, path, text)
		fillTexts(item, path, text)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	default:
	}
}

// Every text in a wait is filled with its own name, so a field that is added later is filled too.
// If it reaches a view, this fails until someone lists it here, as masked or as safe.
func TestOnlyListedTextsReachAChannel(t *testing.T) {
	const (
		always = "ID Agent.ID Status AtDesk Question.Thread.ID ClosedBy.By ClosedBy.User ClosedBy.Person ClosedBy.Via Events.Type " +
			"Events.Actor.By Events.Actor.User Events.Actor.Person Events.Actor.Via Quorum.Approvers " +
			"Quorum.Votes.Actor.By Quorum.Votes.Actor.User Quorum.Votes.Actor.Person Quorum.Votes.Actor.Via " +
			"Asker.Owner Shares.Person Shares.By Events.To "
		neverMasked = "Agent.Name Asker.Credential Asker.Session Asker.Client Asker.Host "
		masked      = "Question.Text Question.Options Question.Header Question.Placeholder Question.Thread.Title " +
			"Asker.Agent Asker.Project Asker.Branch Answer.Text Answer.TypedAs " +
			"Question.Steps.Text Question.Steps.Header Question.Steps.Options.Label Answer.Steps.Text Answer.Steps.Attached "
		// The server makes these up. A file's name is masked.
		files = "Question.Attachments.ID Question.Attachments.Type Question.Attachments.Location "
		// These are masked too, and go only with the full detail.
		context = "Question.Attachments.Name Question.Context Question.Steps.Options.Description Question.Scope.Command Question.Scope.Dir Question.Scope.File"
		// These hold labels of options, and are masked as those are.
		labels = "Question.Recommended Answer.Selected Answer.Steps.Selected "
	)
	name := regexp.MustCompile(`PASSWORD=Wait\.([\w.]+)`)
	for _, c := range []struct {
		stored Delivery
		plan   Plan
		want   string
	}{
		{Delivery{Unmasked: true}, Plan{Unmasked: true}, always + neverMasked + masked + labels + files + context},
		{Delivery{Unmasked: true, Detail: DetailQuestion}, Plan{Unmasked: true}, always + neverMasked + masked + labels},
		{Delivery{Unmasked: true}, Plan{Unmasked: true, Detail: DetailQuestion}, always + neverMasked + masked + labels},
		{Delivery{}, Plan{Unmasked: true}, always + neverMasked + files},
		{Delivery{Unmasked: true}, Plan{}, always + neverMasked + files},
		{Delivery{Unmasked: true, Detail: DetailLink}, Plan{Unmasked: true}, always},
		{Delivery{Unmasked: true}, Plan{Unmasked: true, Detail: DetailLink}, always},
	} {
		var w Wait
		fillTexts(reflect.ValueOf(&w).Elem(), "Wait", func(path string) string { return "PASSWORD=" + path })
		w.Deliveries["phone"] = c.stored
		if !c.stored.Unmasked || !c.plan.Unmasked {
			w.Question.Recommended, w.Answer.Selected = w.Question.Options, w.Question.Options
			w.Answer.Steps[0].Selected = w.Question.Steps[0].Labels()
		}
		stored := fmt.Sprintf("%+v", w)

		var got []string
		for _, match := range name.FindAllStringSubmatch(fmt.Sprintf("%+v", w.ViewUnder("phone", c.plan)), -1) {
			// A token starts with the wait's id.
			field, _, _ := strings.Cut(match[1], "."+base64.RawURLEncoding.EncodeToString([]byte("phone")))
			got = append(got, field)
		}
		slices.Sort(got)
		if got, want := slices.Compact(got), slices.Sorted(strings.FieldsSeq(c.want)); !slices.Equal(got, want) {
			t.Errorf("queued as %+v under %+v, a channel gets\n%v, want\n%v", c.stored, c.plan, got, want)
		}
		if fmt.Sprintf("%+v", w) != stored {
			t.Error("the stored wait has changed")
		}
	}
}

func TestSecretThatOnlyALabelNamesIsMasked(t *testing.T) {
	q := Question{Text: "Log in with hunter2hunter2?", Labels: map[string]string{"password": "hunter2hunter2"}}
	if got := (Wait{Question: q}).View("phone").Question.Text; got != "Log in with ‹masked›?" {
		t.Errorf("a channel gets %q", got)
	}
}

func TestEchoOfASecretThatWasAskedForIsMasked(t *testing.T) {
	for _, c := range [][3]string{{"The database's password?", "hunter2", "‹masked›"}, {"The database's password?", "use the old one", "use the old one"}, {"Which branch?", "release2", "release2"}} {
		if got := (Wait{Question: Question{Text: c[0]}, Answer: Answer{Text: c[1]}}).View("phone").Answer.Text; got != c[2] {
			t.Errorf("%q, answered %q, shows %q", c[0], c[1], got)
		}
	}
}

func TestMaskedOptionsStayApartAndSelectTheOriginal(t *testing.T) {
	q := Question{Options: []string{"TOKEN=abc1", "TOKEN=abc2", "TOKEN=‹masked›", "Neither"}, Recommended: []string{"TOKEN=abc2"}}
	shown := Wait{Question: q}.View("phone").Question
	if want := []string{"TOKEN=‹masked› (1)", "TOKEN=‹masked› (2)", "TOKEN=‹masked›", "Neither"}; !slices.Equal(shown.Options, want) || shown.Recommended[0] != want[1] {
		t.Fatalf("the channel gets %+v", shown)
	}
	for i, label := range shown.Options {
		if a, err := (Answer{Selected: []string{label}}).checked(q); err != nil || !slices.Equal(a.Selected, q.Options[i:i+1]) {
			t.Errorf("%q selects %q, %v", label, a.Selected, err)
		}
	}
}
