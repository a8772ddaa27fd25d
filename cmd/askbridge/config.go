package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/server"
)

func configCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "config", Short: "Work with the settings"}
	var asAIIA bool
	show := &cobra.Command{
		Use:   "print",
		Short: "Check the settings and print them, with secrets hidden",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asAIIA {
				return s.printAIIAConfig(cmd)
			}
			cfg, channels, err := server.Load(s.sources())
			if err != nil {
				return err
			}
			warn(cmd, cfg)
			text, err := cfg.Print(channels)
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	show.Flags().BoolVar(&asAIIA, "print-config", false, "print JSON, as ai-intervention-agent does")
	show.Flags().Lookup("print-config").Hidden = true
	cmd.AddCommand(show)
	return cmd
}
