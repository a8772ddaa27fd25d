package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/doctor"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// PrintJSON writes a value on one line.
func PrintJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 2, ' ', 0) }

// PrintWaits writes a line for each wait.
func PrintWaits(out io.Writer, waits []client.Wait) error {
	table := newTable(out)
	fmt.Fprintln(table, "ID\tFROM\tLEFT\tQUESTION")
	for _, w := range waits {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", w.ID, from(w), left(w), Summary(w))
	}
	return table.Flush()
}

// from says where a wait was asked, and by which agent.
func from(w client.Wait) string {
	place := strings.Trim(w.Project+"@"+w.Branch, "@")
	if place == "" || w.Agent.Name == "" {
		return cell(cmp.Or(place, w.AgentName, w.Agent.Name, w.Client), 30)
	}
	return cell(place, 30) + " " + cell(w.Agent.Name, 30)
}

// subject is a wait's question on one line. A permission's includes the start of what it would allow.
func subject(w client.Wait) string {
	text := terminal.Line(cmp.Or(w.Question, w.Context), 80)
	if lead := bridge.Lead(w.Context); w.Permission && !strings.Contains(w.Question, lead) {
		return strings.TrimSpace(terminal.Line(w.Question, 40) + " " + terminal.Line(lead, 80))
	}
	return text
}

func left(w client.Wait) string {
	switch {
	case w.InterruptsAt != 0:
		return "agent gone"
	case w.StoppedWaiting:
		return "not waiting"
	case w.FrozenSeconds > 0:
		return "frozen"
	case w.RemainingSeconds == nil || *w.RemainingSeconds < 0:
		return "-"
	default:
		return terminal.Duration(time.Duration(*w.RemainingSeconds) * time.Second)
	}
}

// Summary is a wait's question and options on one line.
func Summary(w client.Wait) string {
	text := subject(w)
	switch {
	case w.YesNo:
		return text + " [yes | no]"
	case len(w.Questions) > 0:
		return text + fmt.Sprintf(" [a form of %d questions]", len(w.Questions))
	case len(w.Options) > 0:
		return text + " [" + terminal.Line(strings.Join(w.Options, " | "), 60) + "]"
	default:
		return text
	}
}

// Status is what `askbridge status --json` prints.
type Status struct {
	URL string `json:"url"`
	client.Server
	OpenWaits int              `json:"openWaits"`
	Channels  []client.Channel `json:"channels"`
	People    []client.Person  `json:"people,omitempty"`
}

// ReadStatus asks a server how it stands.
func ReadStatus(ctx context.Context, c *client.Client) (s Status, err error) {
	if s.Server, err = c.Server(ctx); err != nil {
		return s, err
	}
	if s.Channels, err = c.Channels(ctx); err != nil {
		return s, err
	}
	team, _ := c.People(ctx) // Not every key may see them.
	s.People = team.People
	health, err := c.HealthWithKey(ctx)
	s.URL, s.OpenWaits = c.URL, health.PendingWaits
	return s, err
}

// PrintStatus writes a status as a table.
func PrintStatus(out io.Writer, s Status) error {
	table := newTable(out)
	fmt.Fprintf(table, "Server\t%s (version %s, pid %d, up %s)\n", s.URL, s.Version, s.PID, ago(s.StartedAt))
	if s.ConfigError != "" {
		fmt.Fprintln(table, "Config\tFAILING: the latest edit is not in force")
		for line := range strings.SplitSeq(s.ConfigError, "\n") {
			fmt.Fprintf(table, "\t%s\n", terminal.Line(line, 500))
		}
	}
	if s.PublicURL != "" {
		fmt.Fprintf(table, "Public\t%s\n", s.PublicURL)
	}
	fmt.Fprintf(table, "Store\t%s\nOpen waits\t%d\n", s.Store, s.OpenWaits)
	if len(s.Channels) == 0 {
		fmt.Fprintln(table, "Channels\tnone, so questions show only in the console")
	}
	for _, c := range s.Channels {
		fmt.Fprintf(table, "Channel %s\t%s, %s, %d queued\n", c.Name, c.Type, health(c), c.Queued)
		if c.QueuedNotifications > 0 {
			fmt.Fprintf(table, "\tbacklog: %d notification(s) yet to be sent\n", c.QueuedNotifications)
		}
		if c.LagSeconds >= lagWorthShowing {
			fmt.Fprintf(table, "\tbacklog: %s behind\n", terminal.Duration(time.Duration(c.LagSeconds)*time.Second))
		}
		if c.LastError != "" {
			fmt.Fprintf(table, "\tlast error, %s ago: %s\n", ago(c.LastErrorAt), terminal.Line(c.LastError, 500))
		}
		if c.Hint != "" {
			fmt.Fprintf(table, "\t%s\n", c.Hint)
		}
	}
	for _, p := range s.People {
		if p.Role != "" {
			fmt.Fprintf(table, "Person %s\t%s\n", p.Name, strings.Join(append([]string{p.Role}, p.Channels...), ", "))
		}
		if p.Hint != "" {
			fmt.Fprintf(table, "\t%s\n", p.Hint)
		}
	}
	return table.Flush()
}

// lagWorthShowing is the seconds from which a channel counts as behind.
const lagWorthShowing = 5

func health(c client.Channel) string {
	switch {
	case c.State == client.ChannelFailing:
		return "FAILING"
	case c.QueuedNotifications > 0 || c.LagSeconds >= lagWorthShowing:
		return "BACKLOG"
	case c.Healthy:
		return "ok"
	default:
		return "not seen to work yet"
	}
}

// PrintFindings writes a line for each of the doctor's findings.
func PrintFindings(out io.Writer, findings []doctor.Finding) error {
	table := newTable(out)
	for _, f := range findings {
		status, text := f.Status, f.Message
		if status != doctor.OK {
			status = strings.ToUpper(status)
		}
		if f.Fix != "" {
			text += ". Fix: " + f.Fix
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", status, f.Check, terminal.Line(text, 1000))
	}
	return table.Flush()
}

// PrintImport writes what an import added to stdout, and what it could not to stderr.
func PrintImport(stdout, stderr io.Writer, r client.ImportReport) error {
	for _, p := range r.Problems {
		fmt.Fprintf(stderr, "line %d: %s\n", p.Line, terminal.Line(p.Error, 500))
	}
	if r.Unread > 0 {
		fmt.Fprintf(stderr, "Lines that could not be read: %d\n", r.Unread)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(stderr, "Warning:", terminal.Line(warning, 500))
	}
	const row = "%s: %d added, %d already here\n"
	_, err := fmt.Fprintf(stdout, row+row+row,
		"Waits", r.Waits.Added, r.Waits.Existing, "Events", r.Events.Added, r.Events.Existing, "Settings", r.Settings.Added, r.Settings.Existing)
	if err == nil && r.Agents != (client.Tally{}) {
		_, err = fmt.Fprintf(stdout, row, "Agents", r.Agents.Added, r.Agents.Existing)
	}
	return err
}

// CopyExport copies an export and checks how it ends, since a proxy may pass a broken stream off as a whole one.
func CopyExport(to io.Writer, lines io.Reader) error {
	const end = `,"end":true}` + "\n"
	last := make(tail, len(end))
	_, err := io.Copy(io.MultiWriter(to, last), lines)
	if err == nil && string(last) != end {
		return errors.New("it has no last line")
	}
	return err
}

// tail holds the last bytes that were written to it.
type tail []byte

func (t tail) Write(data []byte) (int, error) {
	copy(t, slices.Concat(t, data)[len(data):])
	return len(data), nil
}
