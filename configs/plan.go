package configs

import (
	"path"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small images have no zone files.

	"github.com/askbridge/askbridge/bridge"
)

const maxReminders = 10

// Plan holds the keys that say which waits a channel gets, when, and how much of them.
type Plan struct {
	Person      string        `toml:"person"`
	Projects    []string      `toml:"projects"`
	After       time.Duration `toml:"after"`
	OnlyAway    bool          `toml:"only_away"`
	Reminders   int           `toml:"reminders"`
	RemindEvery time.Duration `toml:"remind_every"`
	QuietHours  string        `toml:"quiet_hours"`
	TimeZone    string        `toml:"time_zone"`
	Detail      string        `toml:"detail"`
	// Mask is nil where the type of channel decides.
	Mask *bool `toml:"mask"`
}

// BridgePlan checks the channel's plan, and returns it in the form that delivery takes.
func (c *Channel) BridgePlan() (plan bridge.Plan, err error) {
	p, refuse := c.Plan, c.table.Error
	plan = bridge.Plan{Person: p.Person, Projects: p.Projects, After: p.After, OnlyAway: p.OnlyAway, Reminders: p.Reminders, RemindEvery: p.RemindEvery}
	plan.Unmasked = p.Mask != nil && !*p.Mask
	var known bool
	details := map[string]bridge.Detail{"full": bridge.DetailFull, "question": bridge.DetailQuestion, "link": bridge.DetailLink}
	switch plan.Detail, known = details[strings.ToLower(p.Detail)]; {
	case !known:
		return plan, refuse("detail", `must be "full", "question" or "link"`)
	case !patterns(p.Projects):
		return plan, refuse("projects", patternRule)
	case p.Reminders < 0 || p.Reminders > maxReminders:
		return plan, refuse("reminders", "must be from 0 to 10")
	case p.RemindEvery < time.Second:
		return plan, refuse("remind_every", `must be at least a second, such as "10m"`)
	}

	if plan.Quiet.Zone = time.Local; p.TimeZone != "" {
		if plan.Quiet.Zone, err = time.LoadLocation(p.TimeZone); err != nil {
			return plan, refuse("time_zone", `must be a zone's name, such as "Europe/Berlin"`)
		}
	}
	if p.QuietHours != "" {
		from, to, _ := strings.Cut(strings.ReplaceAll(p.QuietHours, "–", "-"), "-")
		var fromOK, toOK bool
		plan.Quiet.From, fromOK = timeOfDay(from)
		if plan.Quiet.To, toOK = timeOfDay(to); !fromOK || !toOK || plan.Quiet.From == plan.Quiet.To {
			return plan, refuse("quiet_hours", `must be two different times of day, such as "22:00-07:00"`)
		}
	}
	return plan, nil
}

func timeOfDay(text string) (time.Duration, bool) {
	t, err := time.Parse("15:04", strings.Replace(strings.TrimSpace(text), "24:00", "00:00", 1))
	return time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute, err == nil
}

const patternRule = `must be a list of names or patterns, such as ["shop", "shop-*"]`

func patterns(list []string) bool {
	return !slices.ContainsFunc(list, func(pattern string) bool {
		_, err := path.Match(pattern, "")
		return err != nil
	})
}
