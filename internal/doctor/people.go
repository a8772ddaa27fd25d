package doctor

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

// checkTeam checks the names in the config against the stored people, as a server does when it starts.
func checkTeam(team *configs.Config, leftOut map[string]error) (findings []Finding) {
	if err := team.CheckTeam(); err != nil {
		findings = configFailures(err)
	}
	for _, name := range slices.Sorted(maps.Keys(leftOut)) {
		findings = append(findings, finding("person "+name, Fail, "is left out: %v", leftOut[name]))
	}
	return append(findings, leftovers(team.Leftovers())...)
}

func leftovers(advice []string) (findings []Finding) {
	for _, text := range advice {
		findings = append(findings, finding("config", Warn, "%s", text))
	}
	return findings
}

func runningPeople(ctx context.Context, c *client.Client) []Finding {
	team, err := c.People(ctx)
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.HTTPStatus < http.StatusInternalServerError {
		return nil // This key may not see them.
	} else if err != nil {
		return []Finding{finding("people", Fail, "%v", err)}
	}
	return append(leftovers(team.Warnings), peopleFindings(team.People)...)
}

func peopleFindings(people []client.Person) (findings []Finding) {
	for _, p := range people {
		switch check := "person " + p.Name; {
		case p.Hint != "":
			findings = append(findings, finding(check, Warn, "%s", p.Hint))
		case p.Channels != nil:
			findings = append(findings, finding(check, OK, "%s, reached by %s", p.Role, strings.Join(p.Channels, ", ")))
		case p.Role != "":
			findings = append(findings, finding(check, OK, "%s", p.Role))
		}
	}
	return findings
}
