package reply

import (
	"net/http"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/rest"
)

// respond takes a program's answer, as the API's route of that name does.
func (s *handler) respond(w http.ResponseWriter, r *http.Request, wait bridge.Wait, link bridge.Link) error {
	form, err := rest.ReadForm(w, r, s.files)
	defer s.files.DiscardFiles(r.Context(), form.Files...)
	if err != nil {
		return err
	}
	answer, err := programAnswer(form, wait.Question)
	if err != nil {
		return err
	}
	wait, refused, err := s.waits.Answer(r.Context(), wait.ID, answer, actor(link))
	if err != nil {
		return err
	}
	reply := rest.Accepted(refused)
	if wait.Denied() {
		reply["denied"] = true
	}
	return rest.OK(w, reply)
}

// result is an answer under the names by which a webhook is told of one.
type result struct {
	Answer   string   `json:"answer"`
	Approved *bool    `json:"approved"`
	Selected []string `json:"selected"`
	Note     string   `json:"note"`
}

// programAnswer reads the API's fields and those of a result.
func programAnswer(form rest.Posted, q bridge.Question) (bridge.Answer, error) {
	a, err := form.Answer()
	if err != nil || form.JSON == nil {
		return a, err
	}
	var r result
	if err := jsonarg.DecodeKnown(form.JSON, &r); err != nil {
		return a, err
	}
	return r.addTo(a, q)
}

// addTo refuses fields that disagree, since either reading could be the wrong one.
func (r result) addTo(a bridge.Answer, q bridge.Question) (bridge.Answer, error) {
	a.Selected = append(a.Selected, r.Selected...)
	named := q.ChoicesIn(r.Answer)
	if r.Approved != nil {
		label, _ := q.Choice(map[bool]string{true: bridge.Yes, false: bridge.No}[*r.Approved])
		differs := func(given string) bool { choice, _ := q.Choice(given); return choice != label }
		switch {
		case !q.IsYesNo():
			return a, bridge.Invalid("approved", "is only for a question that asks yes or no; send answer")
		case slices.ContainsFunc(slices.Concat(a.Selected, named), differs):
			return a, bridge.Invalid("approved", "disagrees with the rest of the answer; send only one of them")
		}
		a.Selected = []string{label}
	}
	// In a result, answer repeats the selection when nothing was typed.
	if len(a.Selected) > 0 && (slices.Equal(named, a.Selected) || r.Answer == strings.Join(a.Selected, ", ")) {
		r.Answer = ""
	}
	a.Text = join("\n\n", a.Text, r.Answer, r.Note)
	return a, nil
}
