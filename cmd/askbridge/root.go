package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
)

// newRoot returns the program's commands. name is that of replacedName.
func newRoot(name string) *cobra.Command {
	s := &settings{}
	root := &cobra.Command{
		Use:           "askbridge",
		Short:         "Let an AI agent stop, ask a person, and go on",
		Example:       `  askbridge ask "Ship it?" -o Yes -o No`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	flags := root.PersistentFlags()
	flags.StringVar(&s.path, "config", "", "the config `file` (default: config.toml in your config folder)")
	flags.StringVar(&s.listen, "listen", "", "the server's `address` (default 127.0.0.1:3737)")
	flags.StringVar(&s.dataDir, "data-dir", "", "the `folder` of the embedded store (default: in your data folder)")
	flags.StringVar(&s.command, "as", "", "the replaced `tool` whose settings apply")
	flags.Lookup("as").Hidden = true
	if name != "" {
		s.actAs(root, name)
	}
	addVersionFlag(root, cmp.Or(name, root.Name()))

	for _, command := range []func(*settings) *cobra.Command{
		askCommand, notifyCommand, listCommand, forPeople(answerCommand), cancelCommand, forPeople(inboxCommand), forPeople(signInCommand),
		mcpCommand, hookCommand, awayCommand,
		serveCommand, statusCommand, stopCommand, forPeople(exportCommand, "secrets"), forPeople(importCommand),
		setupCommand, doctorCommand, configCommand,
	} {
		root.AddCommand(command(s))
	}
	return root
}

// addVersionFlag makes --version print the name and the version. Cobra's own flag takes its
// wording only as a template, and executing one makes the binary half as large again.
func addVersionFlag(root *cobra.Command, name string) {
	asked := root.Flags().BoolP("version", "V", false, "print the version")
	// The root runs nothing, so cobra turns to its help whatever the flags are.
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if wantsHelp, _ := cmd.Flags().GetBool("help"); *asked && !wantsHelp {
			fmt.Fprintln(cmd.OutOrStdout(), name, buildVersion())
			return
		}
		help(cmd, args)
	})
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// arguments checks a command's arguments, and says how to write them when they are wrong.
func arguments(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w; write `%s`, with quotes around any text that has spaces", err, cmd.UseLine())
		}
		return nil
	}
}
