package bridge

// SearchedFields lists the fields of a [Wait] in which a search looks for text. Each is a path
// of JSON names, and a list adds no step to a path. A test fails on any other text field of
// a wait, until it is named either here or in that test's list of what is not searched.
func SearchedFields() []string {
	return []string{
		"question.text",
		"question.context",
		"question.steps.text",
		"answer.typedAs",
		"answer.selected",
		"answer.text",
		"late.text",
		"corrections.text",
	}
}
