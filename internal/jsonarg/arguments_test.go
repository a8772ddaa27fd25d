package jsonarg_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/jsonarg"
)

type toolArguments struct {
	Question string   `json:"question"`
	Options  []string `json:"options"`
	YesNo    bool     `json:"yes_no"`
	Key      string   `json:"key"`
	Seconds  *float64 `json:"timeoutSeconds"`
}

func decodeKnown(data []byte, into any) error {
	object, err := jsonarg.Object(data)
	if err != nil {
		return err
	}
	return object.DecodeKnownArguments(into)
}

func TestFormWithOnePlainMeaningIsTaken(t *testing.T) {
	for given, proper := range map[string]string{
		`{"options": "[\"a, b\", \"it's\"]"}`:               `{"options": ["a, b", "it's"]}`,
		`{"options": " ['a', 'b'] "}`:                       `{"options": ["a", "b"]}`,
		`{"options": [8080, 1.10, {"label": "c"}]}`:         `{"options": ["8080", "1.10", "c"]}`,
		`{"options": "[1, 2]"}`:                             `{"options": ["1", "2"]}`,
		`{"options": "", "yes_no": "", "key": null}`:        `{}`,
		`{"options": "null", "timeoutSeconds": " "}`:        `{}`,
		`{"yes_no": "true"}`:                                `{"yes_no": true}`,
		`{"yes_no": " True"}`:                               `{"yes_no": true}`,
		`{"yes_no": 1}`:                                     `{"yes_no": true}`,
		`{"yes_no": "false"}`:                               `{}`,
		`{"yes_no": "0"}`:                                   `{}`,
		`{"yesNo": true, "Question": "true"}`:               `{"yes_no": true, "question": "true"}`,
		`{"yesNo": "true", "yes_no": true}`:                 `{"yes_no": true}`,
		`{"yesNo": null, "yes_no": true, "yes-no": null}`:   `{"yes_no": true}`,
		`{"timeout_seconds": "600"}`:                        `{"timeoutSeconds": 600}`,
		`{"key": 12345678901234567890}`:                     `{"key": "12345678901234567890"}`,
		`{"key": ["a"], "question": "[\"stays\", \"so\"]"}`: `{"key": "a", "question": "[\"stays\", \"so\"]"}`,
	} {
		var want toolArguments
		if err := json.Unmarshal([]byte(proper), &want); err != nil {
			t.Fatal(err)
		}
		for _, decode := range []func([]byte, any) error{jsonarg.DecodeArguments, decodeKnown} {
			var got toolArguments
			if err := decode([]byte(given), &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s gives %+v, %v; want %+v", given, got, err, want)
			}
		}
	}
}

func TestAnyOtherFormIsRefusedByName(t *testing.T) {
	for given, want := range map[string]string{
		`{"options": "a, b"}`:        "options must be an array",
		`{"options": "a"}`:           "options must be an array",
		`{"options": "[a, b]"}`:      "options must be an array",
		`{"options": "['it's']"}`:    "options must be an array",
		`{"options": [["a", "b"]]}`:  "options must be an array",
		`{"yes_no": "no"}`:           "yes_no must be true or false",
		`{"yes_no": 2}`:              "yes_no must be true or false",
		`{"question": 7}`:            "question must be a string",
		`{"key": true}`:              "key must be a string",
		`{"timeoutSeconds": "10 m"}`: "timeoutSeconds must be a number",
		`{"optoins": ["a"]}`:         "optoins",
		`{"choices": ["a"]}`:         "choices",
		`{"context": "the diff"}`:    "context",

		`{"options": [{"label": "a", "description": "would be lost"}]}`: "options must be an array",
		`{"yesNo": true, "yes_no": false}`:                              "yes_no is given twice",
	} {
		for _, decode := range []func([]byte, any) error{jsonarg.DecodeArguments, decodeKnown} {
			if err := decode([]byte(given), &toolArguments{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s gives %v, want %q", given, err, want)
			}
		}
	}
}

func TestArgumentThatChangesNoQuestionCanBeIgnored(t *testing.T) {
	var got toolArguments
	if err := decodeKnown([]byte(`{"question": "?", "priority": "high", "choices": [], "context": ""}`), &got); err != nil || got.Question != "?" {
		t.Errorf("got %+v, %v", got, err)
	}
}
