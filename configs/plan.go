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

	var invalid *bridge.InvalidError
	if plan.Quiet, invalid = quietHours(p.QuietHours, p.TimeZone); invalid != nil {
		return plan, refuse(invalid.Field, invalid.Rule)
	}
	return plan, nil
}

// quietHours reads the keys quiet_hours and time_zone, either of which may be empty.
func quietHours(hours, zone string) (quiet bridge.QuietHours, _ *bridge.InvalidError) {
	if quiet.Zone = time.Local; zone != "" {
		var err error
		if quiet.Zone, err = time.LoadLocation(zone); err != nil {
			return quiet, &bridge.InvalidError{Field: "time_zone", Rule: `must be a zone's name, such as "Europe/Berlin"`}
		}
	}
	if hours != "" {
		from, to, _ := strings.Cut(strings.ReplaceAll(hours, "–", "-"), "-")
		var fromOK, toOK bool
		quiet.From, fromOK = timeOfDay(from)
		if quiet.To, toOK = timeOfDay(to); !fromOK || !toOK || quiet.From == quiet.To {
			return quiet, &bridge.InvalidError{Field: "quiet_hours", Rule: `must be two different times of day, such as "22:00-07:00"`}
		}
	}
	return quiet, nil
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
