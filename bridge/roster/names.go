package roster

import (
	"cmp"
	"context"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
)

// animals are easy to read and to type, and none is part of another.
const animals = "badger beaver bison camel cobra crane dingo eagle ferret finch gecko goose heron hippo hyena ibis jaguar koala lemur llama " +
	"lynx magpie marten moose newt ocelot orca otter panda parrot puffin quail rabbit raven robin salmon sloth stork swan tapir tiger toucan " +
	"turtle viper walrus whale wombat zebra"

// maxProgramName leaves room for an animal and a number.
const maxProgramName = 24

// candidate returns the nth name to try for an agent, such as "codex-otter". After a few tries it adds a number.
func candidate(a bridge.Agent, n int) string {
	const plainTries = 8
	words := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(a.Kind, "-mcp-client")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	program := strings.TrimRight(bridge.Head(cmp.Or(strings.Join(words, "-"), "agent"), maxProgramName), "-")
	all := strings.Fields(animals)
	hash := int(crc32.ChecksumIEEE([]byte(a.ID+strconv.Itoa(n))) >> 1)
	name := program + "-" + all[hash%len(all)]
	if n >= plainTries {
		name += "-" + strconv.Itoa(2+hash/len(all)%(n*n))
	}
	return name
}

func (t *transaction) nameIsFree(ctx context.Context, name, forID string) (bool, error) {
	var holder string
	_, err := t.get(ctx, nameKind, strings.ToLower(name), &holder)
	return holder == "" || holder == forID, err
}

// holdName reserves a live agent's name and frees the one that it had. An agent that is new,
// or that comes back to find its name taken, gets another.
func (t *transaction) holdName(ctx context.Context, old, a bridge.Agent) (bridge.Agent, error) {
	if old.ID != "" && old.Name == a.Name && old.Gone() == a.Gone() {
		return a, nil
	}
	if old.ID != "" && !old.Gone() {
		if err := t.put(ctx, nameKind, strings.ToLower(old.Name), nil); err != nil {
			return a, err
		}
	}
	if a.Name = cmp.Or(a.Name, candidate(a, 0)); a.Gone() {
		return a, nil
	}
	for n := 1; ; n++ {
		switch free, err := t.nameIsFree(ctx, a.Name, a.ID); {
		case err != nil:
			return a, err
		case free:
			return a, t.put(ctx, nameKind, strings.ToLower(a.Name), a.ID)
		}
		a.Name = candidate(a, n)
	}
}
