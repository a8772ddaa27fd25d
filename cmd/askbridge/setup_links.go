package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func setupLinksCommand(s *settings) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "links",
		Short: "Make the commands of the tools that askbridge stands in for",
		Long:  "Make links to askbridge named " + strings.Join(replacedNames(), ", ") + ".\nRun under one of those names, it behaves as that command.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := s.machine()
			if err != nil {
				return err
			}
			if dir, err = filepath.Abs(cmp.Or(dir, filepath.Dir(m.Program))); err != nil {
				return err
			}
			for _, name := range replacedNames() {
				switch path, made, failure := m.Link(dir, name); {
				case failure != nil:
					err = errors.Join(err, failure)
				case made:
					fmt.Fprintln(cmd.OutOrStdout(), "Made", path)
				default:
					fmt.Fprintln(cmd.OutOrStdout(), path, "is already there")
				}
			}
			if err == nil && !slices.Contains(filepath.SplitList(os.Getenv("PATH")), dir) {
				fmt.Fprintf(cmd.OutOrStdout(), "Add %s to your PATH, so that they are found.\n", dir)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&dir, "dir", "", "the `folder` to make them in (default: askbridge's own)")
	return cmd
}
