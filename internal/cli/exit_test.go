package cli

import (
	"errors"
	"io"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestNoToAFormOfOneYesOrNoQuestionExitsWithOne(t *testing.T) {
	a := Ask{Stderr: io.Discard}
	a.Question.Steps = []bridge.Step{{Text: "Ship?", Options: []bridge.Option{{Label: "Yes"}, {Label: "No"}}}}
	if err := a.conclude(bridge.Result{Status: bridge.Answered, Selected: []string{"No"}}); !errors.Is(err, ExitNo) {
		t.Errorf("got %v", err)
	}
}
