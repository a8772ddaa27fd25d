package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// askArguments wants one QUESTION, which a form may go without.
func askArguments(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("questions") {
		return cobra.MaximumNArgs(1)(cmd, args)
	}
	return cobra.ExactArgs(1)(cmd, args)
}

// readForm returns the steps that --questions gives, if it is set.
func readForm(cmd *cobra.Command, questions, context string) ([]bridge.Step, error) {
	switch {
	case !cmd.Flags().Changed("questions"):
		return nil, nil
	case questions == "-" && context == "-":
		return nil, errors.New("--questions and --context cannot both be -; give one of them as text")
	}
	text, err := textOrStdin(cmd, questions)
	if err != nil {
		return nil, err
	}
	var items []json.RawMessage
	err = json.Unmarshal([]byte(text), &items)
	cause := "it has no questions"
	switch syntax, invalid := errors.AsType[*json.SyntaxError](err); {
	case len(items) > 0:
		return jsonarg.Steps(items)
	case bridge.Blank(text):
	case questions != "-" && strings.HasSuffix(questions, ".json"):
		cause = "for a file, write --questions - < " + terminal.Line(questions, 200)
	case invalid:
		cause = fmt.Sprintf("line %d has an error: %v", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), syntax)
	case err != nil:
		cause = "give the array by itself, in [ and ]"
	}
	return nil, fmt.Errorf(`--questions must be a JSON array, such as '[{"question": "Which?", "options": ["A", "B"]}]', or - to read one from stdin; %s`, cause)
}

// replyOf returns the reply that the arguments of `answer` make. Only a form takes several texts.
func replyOf(cmd *cobra.Command, c *client.Client, args, options []string) (reply client.Reply, _ error) {
	var found struct{ Wait client.Wait }
	err := c.Do(cmd.Context(), http.MethodGet, "/api/waits/"+url.PathEscape(args[0]), nil, &found)
	texts, questions := args[1:], found.Wait.Questions
	switch {
	case err != nil && len(texts) > 1:
		return reply, err
	case len(questions) == 0:
		// A reply to a closed wait is sent all the same, since its words are kept.
		return client.Reply{Message: strings.Join(texts, ""), Options: options}, arguments(cobra.MaximumNArgs(2))(cmd, args)
	case len(texts) != len(questions) || len(options) > 0:
		return reply, errors.New(formUsage(questions))
	}
	for _, text := range texts {
		reply.Answers = append(reply.Answers, client.FormReply{Message: text})
	}
	return reply, nil
}

func formUsage(questions []client.FormQuestion) string {
	usage := fmt.Sprintf("this is a form: give a TEXT for each of its %d questions, in this order, and no --option", len(questions))
	for i, q := range questions {
		usage += fmt.Sprintf("\n  %d. %s", i+1, terminal.Line(q.Question, 200))
		if labels := q.Labels(); len(labels) > 0 {
			usage += " [" + terminal.Line(strings.Join(labels, " | "), 200) + "]"
		}
	}
	return usage
}
