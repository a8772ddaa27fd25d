package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"time"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// PrintKeys writes a table of keys.
func PrintKeys(out io.Writer, keys []client.Key) error {
	table := newTable(out)
	fmt.Fprintln(table, "NAME\tKIND\tOWNER\tPROJECT\tMADE")
	for _, k := range keys {
		made := "in the config"
		if k.Source == "store" {
			made = client.Time(k.CreatedAt).Local().Format("2006-01-02 15:04") + " by " + cell(k.CreatedBy, 40)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", cell(k.Name, 80), k.Kind, cell(cmp.Or(k.Owner, "-"), 40), cell(cmp.Or(k.Project, "-"), 40), made)
	}
	return table.Flush()
}

// PrintInvite writes the line to run on the other machine to stdout, and what to do first to stderr.
func PrintInvite(stdout, stderr io.Writer, invite client.Invite) error {
	if forwarded, err := url.Parse(invite.URL); err == nil && invite.Forward != "" {
		ports := terminal.Text(forwarded.Port() + ":" + invite.Forward)
		fmt.Fprintf(stderr, "The server has no https address, so forward it over SSH. Keep one of these running:\n"+
			"  on the server's machine:  ssh -N -R %s OTHER-MACHINE\n"+
			"  on the other machine:     ssh -N -L %[1]s SERVER\n", ports)
	}
	life := time.Until(client.Time(invite.ExpiresAt)).Round(time.Minute)
	fmt.Fprintf(stderr, "Run this on the other machine within %s. It works once.\n", terminal.Duration(max(life, time.Minute)))
	_, err := fmt.Fprintln(stdout, terminal.Text(invite.Command))
	return err
}
