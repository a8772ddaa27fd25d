package configs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// StoredPerson is what the store holds of a person. Its first fields are those of a [Person].
type StoredPerson struct {
	Role       string            `json:"role,omitempty"`
	QuietHours string            `json:"quietHours,omitempty"`
	TimeZone   string            `json:"timeZone,omitempty"`
	Cover      string            `json:"cover,omitempty"`
	CoverAfter string            `json:"coverAfter,omitempty"`
	IDs        map[string]string `json:"accounts,omitempty"`
	// Bots names, for each type of chat on which they have paired, the channel whose bot that was with.
	Bots map[string]string `json:"bots,omitempty"`
	// SharedKeys makes them the owner of api_key and agent_key, which agents on the server's own machine use.
	SharedKeys bool `json:"sharedKeys,omitempty"`

	// InFile is set for someone who has a [people] table. The record then only fills in what that leaves out, and never the role.
	InFile bool `json:"inFile,omitempty"`
	// Removed keeps the name from passing to someone else, who would see the waits that it owns.
	Removed bool `json:"removed,omitempty"`
	// Damaged is set, with Removed, for a record that cannot be read.
	Damaged bool `json:"-"`
}

// team is what [Config.WithPeople] knows besides the people who are in force.
type team struct {
	// filed holds the people as the file has them.
	filed map[string]Person
	// removed holds those who were removed, and those whose record cannot be used.
	removed map[string]StoredPerson
	// untabled names those whose [people] table has been deleted, and whose stored record remains.
	untabled []string
	// mayOwnSharedKeys names someone whose record has the shared keys, or cannot be read and so may have.
	mayOwnSharedKeys string
	// clashes are the places where the file has a stored person's name or id.
	clashes []error
}

// WithPeople returns a copy of the config whose People include the stored ones.
// A record that cannot be used gives no access, and leftOut says why.
func (c *Config) WithPeople(stored map[string]StoredPerson) (merged *Config, leftOut map[string]error) {
	merged, leftOut = new(*c), map[string]error{}
	merged.People, merged.team = map[string]Person{}, team{filed: c.People, removed: map[string]StoredPerson{}}
	maps.Copy(merged.People, c.People)
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		record := stored[name]
		if record.SharedKeys || record.Damaged && merged.team.mayOwnSharedKeys == "" {
			merged.team.mayOwnSharedKeys = name
		}
		_, inFile := c.People[name]
		if record.InFile && !inFile {
			merged.team.untabled = append(merged.team.untabled, name)
		} else if !record.Removed {
			if err := merged.addStored(name, record); err != nil {
				leftOut[name] = err
			}
		}
		if !inFile && (record.Removed || leftOut[name] != nil) {
			merged.team.removed[name] = record
		}
	}
	return merged, leftOut
}

// addStored returns a *bridge.InvalidError, and adds nothing, if the record cannot be used.
func (c *Config) addStored(name string, s StoredPerson) (err error) {
	need := func(ok bool, key, rule string) {
		if !ok && err == nil {
			err = &bridge.InvalidError{Field: cmp.Or(key, "a person"), Rule: rule}
		}
	}
	after, afterErr := ParseDuration(cmp.Or(s.CoverAfter, "0"))
	need(afterErr == nil, "cover_after", fmt.Sprint(afterErr))
	p := Person{Role: s.Role, QuietHours: s.QuietHours, TimeZone: s.TimeZone, Cover: s.Cover, CoverAfter: after, IDs: s.IDs}
	if s.InFile {
		p = c.People[name].filledFrom(p)
	} else if twin := sameName(name, slices.Sorted(maps.Keys(c.People))); twin != "" {
		need(false, "name", "is taken by "+twin+"; choose another")
		c.clash(twin, "", "has the name of "+name+", who was added with `askbridge people add`; remove the table, or choose another name")
	}
	p.Bots, p.SharedKeys, p.Stored, p.storedID = s.Bots, s.SharedKeys, true, len(s.IDs) > 0
	need(!p.SharedKeys || c.SharedKeysOwner() == "", "shared_keys", "are "+c.SharedKeysOwner()+"'s; first run `askbridge people set "+c.SharedKeysOwner()+" --shared-keys=false`")
	c.checkPerson(name, p, need)
	owners := c.Accounts()
	for _, account := range p.accounts() {
		if owner := owners[account]; owner != "" && owner != name {
			need(false, account.Type, "is the id of "+owner+"; one account is one person's")
			c.clash(owner, account.Type, "is the id of "+name+" too; remove it here, or run `askbridge people set "+name+" --"+account.Type+` ""`+"`")
		}
	}
	if err == nil {
		c.People[name] = p
	}
	return err
}

// clash notes a mistake in a person's table, if they have one.
func (c *Config) clash(name, key, rule string) {
	if filed, inFile := c.team.filed[name]; inFile && (key == "" || filed.IDs[key] != "") {
		c.team.clashes = append(c.team.clashes, c.file.errorAt(personKey(name, key), rule))
	}
}

// filledFrom takes from stored what p leaves out, other than the role.
func (p Person) filledFrom(stored Person) Person {
	p.QuietHours, p.TimeZone = cmp.Or(p.QuietHours, stored.QuietHours), cmp.Or(p.TimeZone, stored.TimeZone)
	p.Cover, p.CoverAfter = cmp.Or(p.Cover, stored.Cover), cmp.Or(p.CoverAfter, stored.CoverAfter)
	ids := map[string]string{}
	maps.Copy(ids, stored.IDs)
	for _, account := range p.accounts() {
		ids[account.Type] = account.User
	}
	p.IDs = ids
	return p
}

// Filed returns a person as their [people] table has them, if they have one.
func (c *Config) Filed(name string) (_ Person, inFile bool) {
	person, inFile := c.team.filed[name]
	return person, inFile
}

// Removed reports whether a name is that of a stored person who is no longer in force.
func (c *Config) Removed(name string) bool {
	_, removed := c.team.removed[name]
	return removed
}

// FormerAccounts names the removed person behind each id that is now nobody's.
func (c *Config) FormerAccounts() map[bridge.Account]string {
	former, current := map[bridge.Account]string{}, c.Accounts()
	for name, record := range c.team.removed {
		for _, account := range (Person{IDs: record.IDs}).accounts() {
			if current[account] == "" {
				former[account] = name
			}
		}
	}
	return former
}

// ChatOf returns where a channel posts, as the account of a private chat would be written.
func (c *Config) ChatOf(channel *Channel) bridge.Account { return c.chatOf(channel.table) }

func (c *Config) chatOf(channel Table) bridge.Account {
	kind := strings.ToLower(channel.text("type"))
	return bridge.Account{Type: kind, User: channel.text(c.from.Chats[kind].ChatKey)}
}

// Orphaned reports whether a channel is that of a removed person, and so must stay off.
func (c *Config) Orphaned(channel *Channel) bool {
	_, inFile := c.Channels[channel.Name]
	return c.Removed(channel.Person) || inFile && channel.Person == "" && c.FormerAccounts()[c.ChatOf(channel)] != ""
}

// CheckAnswerer says why a name cannot be an approver, an owner, a cover or a channel's person. It returns "" if it can.
func (c *Config) CheckAnswerer(name string) (rule string) {
	names := c.Answerers()
	switch _, known := c.People[name]; {
	case c.MayAnswer(name):
		return ""
	case known:
		return fmt.Sprintf("names %q, an auditor, who cannot answer; name someone else, or change the role", name)
	case sameName(name, names) != "":
		return fmt.Sprintf("names %q, and letter case counts; write %s", name, sameName(name, names))
	case len(names) == 0:
		return fmt.Sprintf("names %.40q, who is not a person here; first add them, with `askbridge people add` or a [people] table", name)
	default:
		return fmt.Sprintf("names %.40q, who is not a person here; %s (or add them first)", name, suggest(name, names))
	}
}

// mention is a key of the file that names a person.
type mention struct{ key, name string }

func (c *Config) mentions() (all []mention) {
	for _, name := range slices.Sorted(maps.Keys(c.team.filed)) {
		all = append(all, mention{personKey(name, "cover"), c.team.filed[name].Cover})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		all = append(all, mention{"agents." + name + ".owner", c.Agents[name].Owner})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Channels)) {
		all = append(all, mention{"channels." + name + ".person", c.ChannelText(name, "person")})
	}
	all = slices.DeleteFunc(all, func(m mention) bool { return m.name == "" })
	for i, rule := range c.Rules {
		for _, name := range rule.Approvers {
			all = append(all, mention{ruleKey(i) + ".approvers", name})
		}
	}
	return all
}

// CheckTeam refuses a file that names someone who cannot answer, or whose rules need more people than there are.
// Call it on what [Config.WithPeople] returns. A removed person may still be named, or removing someone
// would keep the server from starting again: see [Config.Leftovers].
func (c *Config) CheckTeam() error {
	errs := slices.Clone(c.team.clashes)
	for _, m := range c.mentions() {
		if rule := c.CheckAnswerer(m.name); rule != "" && !c.Removed(m.name) {
			errs = append(errs, c.file.errorAt(m.key, rule))
		}
	}
	for i, rule := range c.rules() {
		if rule.Approvals > len(rule.Approvers)+c.vacancies(i) {
			errs = append(errs, c.tooFewApprovers(i, rule.Approvals, len(rule.Approvers)))
		}
	}
	return errors.Join(errs...)
}

// Leftovers says what remains to be mended, now that people have been removed.
func (c *Config) Leftovers() (advice []string) {
	if name := c.team.mayOwnSharedKeys; name != "" && c.SharedKeysOwner() == "" {
		advice = append(advice, fmt.Sprintf("what api_key and agent_key ask stays %[1]s's, whose record is damaged or no longer lets them answer, and so may reach nobody; "+
			"run `askbridge people set NAME --shared-keys`, or `askbridge people remove %[1]s` to send it to everyone", name))
	}
	for _, name := range c.team.untabled {
		advice = append(advice, fmt.Sprintf("[people.%[1]s] has gone, and a new table of that name would get their pairing back; run `askbridge people remove %[1]s`", name))
	}
	for _, m := range c.mentions() {
		if c.Removed(m.name) {
			advice = append(advice, c.file.errorAt(m.key, "names "+m.name+", who has been removed, and gives them nothing; take it out, or name someone else").Error())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Channels)) {
		if person := c.FormerAccounts()[c.chatOf(c.Channels[name])]; person != "" && c.ChannelText(name, "person") == "" {
			advice = append(advice, c.file.errorAt("channels."+name,
				"is the chat of "+person+", who has been removed, and gets nothing; point it at another chat, which keeps its bot for colleagues").Error())
		}
	}
	for i, rule := range c.rules() {
		if able := slices.DeleteFunc(rule.Approvers, c.Removed); len(able) < rule.Approvals {
			advice = append(advice, c.tooFewApprovers(i, rule.Approvals, len(able)).Error())
		}
	}
	return advice
}

// PrivateChannel returns a person's own channel on the bot of another channel. It has the given keys, and takes those
// named in shared from the other's table as that now stands, so a token has no second copy.
func (c *Config) PrivateChannel(person string, bot *Channel, shared []string, keys map[string]any) (*Channel, error) {
	table := Table{source: bot.table.source, name: bot.table.name, values: map[string]any{"person": literal(person)}}
	for _, key := range append([]string{"type", "language", "proxy", "detail", "mask"}, shared...) {
		if value, ok := bot.table.lookup(key); ok {
			table.values[key] = value
		}
	}
	for key, value := range keys {
		table.values[key] = literally(value)
	}
	channel, err := c.readChannel(person, table, []string{bot.Type})
	channel.Name, channel.BotOf = PrivateChannelName(person, bot.Type), bot.Name
	return channel, err
}

// PrivateChannelName is the name of a [Config.PrivateChannel]. No other channel's name can have an @.
func PrivateChannelName(person, channelType string) string { return person + "@" + channelType }
