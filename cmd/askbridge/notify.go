package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/workspace"
)

func notifyCommand(s *settings) *cobra.Command {
	var title, project string
	var context contextFlags
	cmd := &cobra.Command{
		Use:   "notify MESSAGE",
		Short: "Tell a person something, without waiting",
		Long: "Send a Markdown message to every channel, without waiting. A MESSAGE of - reads stdin,\n" +
			"and shows it exactly. With no --context, --context-format applies to MESSAGE.",
		Example: `  make release; askbridge notify "The release ended with status $?"`,
		Args:    arguments(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			message, err := readMessage(cmd, args[0], context)
			if err != nil {
				return err
			}
			cfg, err := s.load()
			if err != nil {
				return err
			}
			backend := remote.New(cfg, buildVersion(), "cli", newLogger(cmd, cfg))
			defer backend.Close()
			from := workspace.Here("")
			from.Project = cmp.Or(project, from.Project)
			if _, err := backend.Notify(cmd.Context(), from, title, message); err != nil {
				return err
			}
			if c, err := backend.Connect(cmd.Context()); err == nil {
				if channels, err := c.Channels(cmd.Context()); err == nil && len(channels) == 0 {
					cmd.PrintErrln("No channel is set up, so only an open console shows this.")
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&title, "title", "", "a `title` of a few words")
	cmd.Flags().StringVar(&project, "project", "", "the project's `name` (default: this repository's)")
	context.add(cmd, "message")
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
	return strings.TrimRight(message+"\n\n"+under, "\n"), err
}
