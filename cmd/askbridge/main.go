// Command askbridge lets an AI agent stop, ask a person, and go on.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/terminal"
)

// version is set by the linker in a packaged build.
var version string

func main() { os.Exit(run()) }

func run() int {
	stopSignals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup it stays ignored.
		stopSignals = append(stopSignals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	// A closed stdout must be an error that can be acted on, and not sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	name := replacedName(os.Args[0])
	root := newRoot(name)
	root.SetArgs(rewrite(root, name, os.Args[1:]))
	err := root.ExecuteContext(ctx)
	if status, ok := errors.AsType[cli.Exit](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, daemon.ErrorPrefix+terminal.Text(err.Error()))
	switch {
	case name != "":
		return 1 // as each of the replaced tools does
	case errors.Is(err, server.ErrRunning):
		return daemon.ExitRunning
	default:
		return int(cli.ExitError)
	}
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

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

	root.AddCommand(
		askCommand(s), notifyCommand(s), listCommand(s), forPeople(answerCommand(s), ""), cancelCommand(s), forPeople(inboxCommand(s), ""), awayCommand(s),
		agentsCommand(s), tellCommand(s), interruptCommand(s), renameCommand(s), messagesCommand(s), historyCommand(s),
		grantsCommand(s), revokeCommand(s), forPeople(coverCommand(s), ""), forPeople(handOverCommand(s), ""), peopleCommand(s),
		mcpCommand(s), hookCommand(s),
		serveCommand(s), statusCommand(s), stopCommand(s), forPeople(signInCommand(s), ""), doctorCommand(s), configCommand(s),
		auditCommand(s), forPeople(exportCommand(s), "secrets"), forPeople(importCommand(s), ""), setupCommand(s),
	)
	root.AddCommand(keysCommand(s), inviteCommand(s), joinCommand(s), leaveCommand(s))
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

// forPeople has a command refuse to run in an agent's shell, because with it the agent could answer
// its own question, or speak as its user. With a flag named, it refuses only when that is on. This stops an agent
// that means well; one that is set on it can do all that its account can.
func forPeople(cmd *cobra.Command, flag string) *cobra.Command {
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		what, mark := cmd.CommandPath(), agents.ShellMark()
		if on, _ := cmd.Flags().GetBool(flag); mark == "" || flag != "" && !on {
			return nil
		}
		if flag != "" {
			what += " --" + flag
		}
		return fmt.Errorf("`%s` is for people, and this is an agent's shell (%s is set); "+
			"an agent must wait for its user to answer, and a person can use the console or a terminal of their own", what, mark)
	}
	return cmd
}
