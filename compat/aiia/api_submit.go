package aiia

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/rest"
)

// submission is an answer, and the task that its body names.
type submission struct {
	bridge.Answer
	taskID string
}

func (a *API) submit(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	s, err := readSubmission(w, r)
	if err != nil {
		return err
	}
	s.taskID = r.PathValue("id")
	return a.answer(w, r, who, s, rest.Object{"success": true})
}

// submitAny never guesses between tasks: an answer must not reach the wrong agent.
func (a *API) submitAny(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	s, err := readSubmission(w, r)
	if err != nil {
		return err
	}
	if s.taskID == "" {
		open, err := a.Waits.OpenWaits(r.Context())
		if err != nil {
			return err
		}
		if len(open) != 1 {
			return &bridge.InvalidError{Field: "task_id", Rule: "is required unless exactly one task is open; see GET /api/tasks"}
		}
		s.taskID = open[0].ID
	}
	return a.answer(w, r, who, s, rest.Object{"status": "success", "persistent": true, "clear_content": true})
}

func (a *API) answer(w http.ResponseWriter, r *http.Request, who rest.Identity, s submission, reply rest.Object) error {
	wait, err := a.find(r.Context(), who, s.taskID)
	if err != nil {
		return err
	}
	wait, refused, err := a.Waits.Answer(r.Context(), wait.ID, s.Answer, who.Actor(r))
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok {
		field := map[string]string{"message": "feedback_text", "options": "selected_options"}[invalid.Field]
		return &bridge.InvalidError{Field: cmp.Or(field, invalid.Field), Rule: invalid.Rule}
	}
	if err != nil {
		return completed(http.StatusConflict, err)
	}
	if reasons, some := rest.Accepted(refused)["refusedImages"]; some {
		reply["refused_images"] = reasons
	}
	if reply["message"] = "The answer is saved."; wait.Open() {
		reply["message"] = "The approval is saved, and more are needed."
	}
	return rest.OK(w, reply)
}

// readSubmission reads a multipart form, a form or JSON.
func readSubmission(w http.ResponseWriter, r *http.Request) (submission, error) {
	if rest.IsUpload(r) {
		return readUpload(w, r)
	}
	data, err := rest.ReadBody(w, r)
	if err != nil {
		return submission{}, err
	}
	if !rest.IsForm(r, data) {
		return readJSON(data)
	}
	form, err := url.ParseQuery(string(data))
	if err != nil {
		return submission{}, rest.BodyError(err)
	}
	return readForm(form)
}

func readForm(form url.Values) (submission, error) {
	s := submission{taskID: strings.TrimSpace(form.Get("task_id"))}
	s.Text = strings.ReplaceAll(form.Get("feedback_text"), "\r\n", "\n")
	if selected := form.Get("selected_options"); selected != "" && json.Unmarshal([]byte(selected), &s.Selected) != nil {
		return s, &bridge.InvalidError{Field: "selected_options", Rule: `must be a JSON array of labels, such as ["Apply"]`}
	}
	return s, nil
}

func readUpload(w http.ResponseWriter, r *http.Request) (submission, error) {
	rest.LimitUpload(w, r)
	// With as much memory as the body may take, no image is written to a temporary file.
	if err := r.ParseMultipartForm(rest.MaxUpload); err != nil {
		return submission{}, rest.BodyError(err)
	}
	s, err := readForm(r.MultipartForm.Value)
	// By length first, so that image_2 comes before image_10.
	fields := slices.SortedFunc(maps.Keys(r.MultipartForm.File), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, field := range fields {
		for _, header := range r.MultipartForm.File[field] {
			data, fileErr := readFile(header)
			s.Images, err = append(s.Images, bridge.Image{Name: header.Filename, Data: data}), cmp.Or(err, fileErr)
		}
	}
	return s, err
}

func readFile(header *multipart.FileHeader) ([]byte, error) {
	file, err := header.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// One byte over is enough for the service to refuse an image as too large.
	return io.ReadAll(io.LimitReader(file, bridge.MaxImageBytes+1))
}

func readJSON(data []byte) (submission, error) {
	var body struct {
		TaskID    string   `json:"task_id"`
		Text      string   `json:"feedback_text"`
		UserInput string   `json:"user_input"`
		Selected  []string `json:"selected_options"`
		Images    []struct {
			Name string `json:"filename"`
			Data []byte `json:"data"`
		} `json:"images"`
	}
	err := jsonarg.DecodeKnown(data, &body)
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok && invalid.Field == "images" {
		invalid.Rule = "must be an array of objects, each with a filename and its data in base64"
	}
	s := submission{bridge.Answer{Text: cmp.Or(body.Text, body.UserInput), Selected: body.Selected}, strings.TrimSpace(body.TaskID)}
	for _, image := range body.Images {
		s.Images = append(s.Images, bridge.Image{Name: image.Name, Data: image.Data})
	}
	return s, err
}
