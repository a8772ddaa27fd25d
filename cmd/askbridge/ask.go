package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/attach"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/workspace"
)

const attachUsage = "a `file` to show, from the workspace or the temporary folder; repeat it for each"

func askCommand(s *settings) *cobra.Command {
	var a cli.Ask
	var context contextFlags
	var paths []string
	var project, questions string
	var timeout durationFlag
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Ask a person, and print the answer",
		Long: "Ask a person, and print the answer on stdout. Ctrl-C withdraws the question.\n\n" +
			"Exit status: 0 answered, 1 anything but yes to a yes-or-no question, 2 error, 3 expired,\n" +
			"4 canceled or interrupted. --yes-no makes such a question, and so does -o Yes -o No.",
		Example: `  askbridge ask "Ship it?" -o Yes -o No` + "\n" + `  git diff | askbridge ask "Commit this?" --yes-no --context - && git commit -a` + "\n" + `  askbridge ask "The release" --questions - --json < form.json`,
		Args:    arguments(askArguments),
		RunE: with(s.load, func(cmd *cobra.Command, args []string, cfg *configs.Config) (err error) {
			if a.Question.Steps, err = readForm(cmd, questions, context.text); err != nil {
				return err
			}
			if a.Question.Context, err = context.read(cmd); err != nil {
				return err
			}
			a.Question.Text, a.Asker, a.Timeout, a.DefaultTimeout = strings.Join(args, ""), workspace.Here(bridge.NewID("cli")), timeout.value, cfg.OwnTimeout()
			a.Asker.Project = cmp.Or(project, a.Asker.Project)
			a.Stdout, a.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
			files, done, err := attach.Here(cfg.OwnFiles()).Open(paths)
			if err != nil {
				return err
			}
			defer done()
			a.Question.Attachments = files
			backend := remote.New(cfg, buildVersion(), "cli", newLogger(cmd, cfg))
			defer backend.Close()
			return a.Run(cmd.Context(), backend)
		}),
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&a.Question.Options, "option", "o", nil, "an `option` to offer; repeat it for each")
	flags.BoolVar(&a.Question.Multiple, "multiple", false, "let several options be chosen")
	flags.BoolVar(&a.Question.YesNo, "yes-no", false, "ask for approval, and exit with 0 only for yes")
	flags.StringVar(&questions, "questions", "", "a form of up to 10 questions as `JSON`, or - to read it from stdin; QUESTION is then its title")
	context.add(cmd, "question")
	flags.StringArrayVar(&paths, "attach", nil, attachUsage)
	flags.StringVar(&a.Question.Header, "header", "", "a `topic` in a word or two")
	flags.StringVar(&project, "project", "", "the project's `name` (default: this repository's)")
	flags.Var(&timeout, "timeout", "when the question expires, such as 10m; 0 is never (default: waits.timeout)")
	flags.StringVar(&a.Key, "key", "", "an `id` that lets a later run attach to this question")
	flags.BoolVar(&a.JSON, "json", false, "print the whole result as JSON")
	return cmd
}

func notifyCommand(s *settings) *cobra.Command {
	var title, project string
	var context contextFlags
	var paths []string
	cmd := &cobra.Command{
		Use:   "notify MESSAGE",
		Short: "Tell a person something, without waiting",
		Long: "Send a Markdown message to every channel, without waiting. A MESSAGE of - reads stdin,\n" +
			"and shows it exactly. With no --context, --context-format applies to MESSAGE.",
		Example: `  make release; askbridge notify "The release ended with status $?"`,
		Args:    arguments(cobra.ExactArgs(1)),
		RunE: with(s.load, func(cmd *cobra.Command, args []string, cfg *configs.Config) error {
			message, err := readMessage(cmd, args[0], context)
			if err != nil {
				return err
			}
			files, done, err := attach.Here(cfg.OwnFiles()).Open(paths)
			if err != nil {
				return err
			}
			defer done()
			backend := remote.New(cfg, buildVersion(), "cli", newLogger(cmd, cfg))
			defer backend.Close()
			from := workspace.Here("")
			from.Project = cmp.Or(project, from.Project)
			if _, err := backend.Notify(cmd.Context(), from, title, message, files...); err != nil {
				return err
			}
			if c, err := backend.Connect(cmd.Context()); err == nil {
				if channels, err := c.Channels(cmd.Context()); err == nil && len(channels) == 0 {
					cmd.PrintErrln("No channel is set up, so only an open console shows this.")
				}
			}
			return nil
		}),
	}
	cmd.Flags().StringVar(&title, "title", "", "a `title` of a few words")
	cmd.Flags().StringVar(&project, "project", "", "the project's `name` (default: this repository's)")
	context.add(cmd, "message")
	cmd.Flags().StringArrayVar(&paths, "attach", nil, attachUsage)
	return cmd
}

// readMessage returns a notification's Markdown, which ends with its context.
func readMessage(cmd *cobra.Command, message string, context contextFlags) (string, error) {
	switch {
	case context.text == "":
		return contextFlags{message, context.format}.read(cmd)
	case context.text == "-" && message == "-":
		return "", errors.New("MESSAGE and --context cannot both be -; give one of them as text")
	}
	message, err := contextFlags{text: message}.read(cmd)
	if err != nil {
		return "", err
	}
	under, err := context.read(cmd)
	if !bridge.Blank(under) {
		message += bridge.ContextRule + under
	}
	return strings.TrimRight(message, "\n"), err
}
