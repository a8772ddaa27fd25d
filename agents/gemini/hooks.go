package gemini

import "github.com/askbridge/askbridge/agents/program"

func hooks() *program.Hooks {
	return nil
}
