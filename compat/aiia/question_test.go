package aiia

import (
	"maps"
	"strings"
	"testing"
)

func TestToolAndTaskGiveALoopTheSameLabels(t *testing.T) {
	body := []byte(`{"task_id": "t", "message": "Go?", "loop_id": " l ", "loop_phase": "` + strings.Repeat("p", 33) + `", "loop_objective": " "}`)
	want := map[string]string{"loop_id": "l", "loop_phase": strings.Repeat("p", 32)}

	tool, err := FeedbackRequest(body)
	if err != nil || !maps.Equal(tool.Question.Labels, want) {
		t.Errorf("the tool's labels are %v, error %v", tool.Question.Labels, err)
	}
	want[taskIDLabel] = "t"
	task, _, err := NewTask(body, 0)
	if err != nil || !maps.Equal(task.Question.Labels, want) {
		t.Errorf("the task's labels are %v, error %v", task.Question.Labels, err)
	}
}
