package delivery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// summarize returns one notification that stands for several on a channel. It lists them in the
// order given, each with its time. One whose text is empty is only counted, as too much to hold.
func (s *Dispatcher) summarize(all []bridge.Wait, route bridge.Route, now time.Time) bridge.Wait {
	zone := cmp.Or(route.Plan.Quiet.Zone, time.Local)
	clockTime := func(t time.Time, layout string) string {
		if t = t.In(zone); t.Format(time.DateOnly) != now.In(zone).Format(time.DateOnly) {
			layout = time.DateOnly + " " + layout
		}
		return t.Format(layout)
	}
	d := bridge.Delivery{Priority: bridge.PriorityNotification, Detail: route.Plan.Detail, Unmasked: route.Plan.Unmasked}
	// A reply to a summary goes to its agent, so it has one only if all that it holds is from that one.
	from, agent := all[0].Asker, all[0].Agent
	mixed := slices.ContainsFunc(all, func(w bridge.Wait) bool {
		return w.Asker.Source() != from.Source() || w.Asker.Owner != from.Owner || w.Agent.ID != agent.ID
	})
	if mixed {
		from, agent = bridge.Asker{Owner: firstOwner(all)}, bridge.AgentRef{}
	}

	var items []string
	var files []bridge.Attachment
	omitted := 0
	for _, run := range repeats(all) {
		// Secrets are masked before the text is indented and joined, which could disguise them.
		w := run[0].ViewUnder(route.Name, route.Plan)
		if w.Withheld == bridge.DetailLink {
			// The channel gets only a link to the summary, whose page needs the text.
			w.Question, w.Asker, w.Agent, d.Detail = run[0].Question, run[0].Asker, run[0].Agent, bridge.DetailLink
		}
		if w.Question.Text == "" {
			omitted += len(run)
			continue
		}
		head := []string{clockTime(w.CreatedAt, time.TimeOnly)}
		if len(run) > 1 {
			head[0] += fmt.Sprintf("–%s ×%d", clockTime(run[len(run)-1].CreatedAt, time.TimeOnly), len(run))
		}
		if mixed && w.Agent.Name != "" {
			head = append(head, w.Agent.Name)
		} else if mixed {
			head = append(head, w.Asker.Project, w.Asker.Branch, w.Asker.Name())
		}
		head = append(head, w.Question.Header)
		for i, a := range w.Question.Attachments {
			head, files = append(head, "📎 "+a.Name), append(files, run[0].Question.Attachments[i])
		}
		items = append(items, listItem(head, w.Question.Text))
	}

	title := "summary.title"
	if len(all) == 1 {
		title = "summary.title_of_one"
	}
	if omitted > 0 {
		items = append(items, "\n"+s.Translate(route.Language, "summary.omitted", omitted))
	}
	header := s.Translate(route.Language, title, len(all), clockTime(all[0].CreatedAt, "15:04 MST"))
	summary := bridge.NewNotification(from, header, strings.Join(items, "\n"), nil, now)
	// The list names every file, and the summary carries the latest. They stay their own notifications' to delete.
	summary.Question.Attachments = files[max(len(files)-bridge.MaxAttachments, 0):]
	summary.Agent, summary.Deliveries = agent, map[string]bridge.Delivery{route.Name: d}
	summary.Unlisted = true
	if reader := route.Plan.Person; reader != "" && reader != from.Owner {
		summary.SharedWith = []string{reader} // They were told of a colleague's agent.
	}
	return summary
}

// ofOneOwner leaves out the notifications of all owners but the first. A summary is its owner's to read, so theirs get another.
func ofOneOwner(all []bridge.Wait) []bridge.Wait {
	owner := firstOwner(all)
	return slices.DeleteFunc(all, func(w bridge.Wait) bool { return w.Asker.Owner != "" && w.Asker.Owner != owner })
}

func firstOwner(all []bridge.Wait) (owner string) {
	for _, w := range all {
		owner = cmp.Or(owner, w.Asker.Owner)
	}
	return owner
}

// repeats groups each notification with those that repeat it before its agent says anything else.
func repeats(all []bridge.Wait) (runs [][]bridge.Wait) {
	latest := map[string]int{}
	for _, w := range all {
		source := w.Asker.Source() + w.Agent.ID
		if i, ok := latest[source]; ok && textKey(runs[i][0]) == textKey(w) {
			runs[i] = append(runs[i], w)
		} else {
			latest[source], runs = len(runs), append(runs, []bridge.Wait{w})
		}
	}
	return runs
}

// listItem returns a Markdown list item of some plain labels and a message. The item
// ends whatever the message leaves open, such as a code block.
func listItem(labels []string, message string) string {
	labels = slices.DeleteFunc(labels, bridge.Blank)
	for i, label := range labels {
		// A backslash would be shown, so a label that could be read as markup is set as code.
		if strings.ContainsAny(label, "`*~[<$") || strings.HasPrefix(label, "_") || strings.Contains(label, " _") {
			ticks := strings.Repeat("`", strings.Count(label, "`")+1)
			labels[i] = ticks + " " + label + " " + ticks
		}
	}
	head := strings.Join(labels, " · ")
	message = strings.NewReplacer("\r\n", "\n  ", "\r", "\n  ", "\n", "\n  ").Replace(strings.Trim(message, "\r\n"))
	if strings.Contains(message, "\n") {
		return "- " + head + "\n\n  " + message
	}
	return "- " + head + " · " + message
}
