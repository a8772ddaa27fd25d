package client

import (
	"bytes"
	"encoding/json"
)

// FormQuestion is one question of a form. With no options it asks for text.
type FormQuestion struct {
	Question string   `json:"question"`
	Header   string   `json:"header,omitempty"`
	Options  []Option `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
}

// Labels returns the labels of the question's options.
func (q FormQuestion) Labels() (labels []string) {
	for _, option := range q.Options {
		labels = append(labels, option.Label)
	}
	return labels
}

// Option is one choice of a [FormQuestion].
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// UnmarshalJSON takes an object, or a label by itself.
func (o *Option) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, &o.Label)
	}
	type fields Option
	return json.Unmarshal(data, (*fields)(o))
}

// FormAnswer is the answer to one question of a form.
type FormAnswer struct {
	Question string `json:"question"`
	// Answer is the person's text unchanged, or else the chosen labels.
	Answer   string   `json:"answer"`
	Selected []string `json:"selected"`
	// Attached names the files that came with this answer.
	Attached []string `json:"attached,omitempty"`
}

// FormReply answers one question of a form: text, the labels of options, or both.
type FormReply struct {
	Message string   `json:"message,omitempty"`
	Options []string `json:"options,omitempty"`
	// Attached is set only in [Wait.Progress], and names the files that came with the answer.
	Attached []string `json:"attached,omitempty"`
}
