package jsonarg_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
)

type arguments struct {
	Text    string            `json:"text"`
	On      bool              `json:"on"`
	List    []string          `json:"list"`
	Seconds *int64            `json:"seconds"`
	Labels  map[string]string `json:"labels"`
}

func FuzzDecodeAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"text": "é\ud800", "on": true, "list": ["a", null], "seconds": 5, "labels": {"a": "b"}}`,
		`{"Text": "a", "\u001b[2J": 1}`, `{"seconds": 1e99}`, `{"on": 1, "on": true}`, `[]`, `null`, ` `, `{} {}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var strict, lax, want arguments
		strictErr, laxErr := jsonarg.Decode(data, &strict), jsonarg.DecodeKnown(data, &lax)
		for _, err := range []error{strictErr, laxErr} {
			_, invalid := errors.AsType[*bridge.InvalidError](err)
			if err != nil && (!invalid || len(err.Error()) > 700 || strings.ContainsFunc(err.Error(), unicode.IsControl)) {
				t.Fatalf("%q is refused with %q", data, err)
			}
		}
		if strings.TrimSpace(string(data)) == "" {
			data = []byte("{}")
		}

		// The library also takes a name in another letter case, and merges a repeated one, so it gets neither.
		var all map[string]json.RawMessage
		wantErr, known := json.Unmarshal(data, &all), map[string]json.RawMessage{}
		for _, name := range []string{"text", "on", "list", "seconds", "labels"} {
			if value, given := all[name]; given {
				known[name] = value
			}
		}
		if wantErr == nil {
			exact, _ := json.Marshal(known)
			wantErr = json.Unmarshal(exact, &want)
		}
		if (laxErr == nil) != (wantErr == nil) || laxErr == nil && !reflect.DeepEqual(lax, want) {
			t.Fatalf("%q gives %+v, %v; want %+v, %v", data, lax, laxErr, want, wantErr)
		}
		if (strictErr == nil) != (wantErr == nil && len(known) == len(all)) || strictErr == nil && !reflect.DeepEqual(strict, want) {
			t.Fatalf("%q strictly gives %+v, %v", data, strict, strictErr)
		}
	})
}
