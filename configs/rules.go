package configs

import (
	"fmt"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// vacancy stands among a rule's approvers for one who has been removed. Nobody can have this name.
const vacancy = "(vacant)"

// Rule is one [[rules]] table.
type Rule struct {
	Projects []string `toml:"projects"`
	// Approvers is every member and operator when it is left out.
	Approvers []string `toml:"approvers"`
	Approvals *int     `toml:"approvals"`
}

// rules returns the rules with their defaults filled in.
func (c *Config) rules() (rules []bridge.Rule) {
	for _, r := range c.Rules {
		rule := bridge.Rule{Projects: r.Projects, Approvers: slices.Compact(slices.Sorted(slices.Values(r.Approvers))), Approvals: 1}
		if r.Approvers == nil {
			rule.Approvers = c.Answerers()
		}
		if r.Approvals != nil {
			rule.Approvals = *r.Approvals
		}
		rules = append(rules, rule)
	}
	return rules
}

// BridgeRules returns the rules of a config that has passed [Config.CheckTeam]. One that has since lost too
// many approvers is filled up with vacancies, so that it needs as many yeses as before and lets nobody else in.
func (c *Config) BridgeRules() []bridge.Rule {
	rules := c.rules()
	for i, rule := range rules {
		rules[i].Approvers = slices.Concat(rule.Approvers, slices.Repeat([]string{vacancy}, max(rule.Approvals-len(rule.Approvers), 0)))
	}
	return rules
}

// vacancies is how many removed people a rule would count, beyond those that it names.
func (c *Config) vacancies(rule int) int {
	if c.Rules[rule].Approvers != nil {
		return 0
	}
	return len(c.team.removed)
}

func (c *Config) checkRuleKeys(need func(ok bool, key, rule string)) {
	for i, rule := range c.rules() {
		need(patterns(rule.Projects), ruleKey(i)+".projects", patternRule)
		need(rule.Approvals >= 1, ruleKey(i)+".approvals", "must be 1 or more")
	}
}

func ruleKey(index int) string { return fmt.Sprintf("rules.%d", index+1) }

func (c *Config) tooFewApprovers(rule, needed, people int) error {
	return c.file.errorAt(ruleKey(rule), fmt.Sprintf("can never be met: it needs %d approval(s) from %d people; add approvers, or lower approvals", needed, people))
}

// CheckAtStart is [Config.CheckTeam], and also refuses a rule if too few of its approvers have a channel or a key
// to answer with. A stored person always counts, since only a running server can pair them.
func (c *Config) CheckAtStart(routes []bridge.Route, keyHolders []string) error {
	if err := c.CheckTeam(); err != nil {
		return err
	}
	reached := func(a bridge.Account) bool {
		return slices.ContainsFunc(routes, func(r bridge.Route) bool { return r.Type == a.Type && (r.Reader == "" || r.Reader == a.User) })
	}
	for i, rule := range c.rules() {
		able := slices.DeleteFunc(rule.Approvers, func(name string) bool {
			person := c.People[name]
			hasKey := len(person.APIKey) > 0 || slices.Contains(keyHolders, name)
			return !person.Stored && !c.Removed(name) && !hasKey && !slices.ContainsFunc(person.accounts(), reached)
		})
		if len(able)+c.vacancies(i) < rule.Approvals {
			return c.file.errorAt(ruleKey(i), fmt.Sprintf(
				"can never be met: it needs %d approval(s), and %d of its approvers have a channel or a key to answer with; add the channel, or give them an api_key",
				rule.Approvals, len(able)))
		}
	}
	return nil
}
