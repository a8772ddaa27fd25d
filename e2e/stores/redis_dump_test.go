package stores

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/askbridge/askbridge/internal/harness"
)

// dumpRedis returns the commands that rebuild a home's Redis, as JSON with each word
// in base64. Unlike a snapshot, they load into any version of Redis, and into miniredis.
// Keys that expire by themselves are left out.
func dumpRedis(h *harness.Home) []byte {
	ctx, c := h.T.Context(), redisOf(h)
	var commands [][][]byte
	add := func(words ...string) {
		command := make([][]byte, len(words))
		for i, word := range words {
			command[i] = []byte(word)
		}
		commands = append(commands, command)
	}
	for _, key := range slices.Sorted(slices.Values(must(c.Keys(ctx, "*").Result()))) {
		if must(c.PTTL(ctx, key).Result()) != -1 {
			continue
		}
		switch kind := must(c.Type(ctx, key).Result()); kind {
		case "string":
			add("SET", key, must(c.Get(ctx, key).Result()))
		case "hash":
			fields := must(c.HGetAll(ctx, key).Result())
			for _, field := range slices.Sorted(maps.Keys(fields)) {
				add("HSET", key, field, fields[field])
			}
		case "zset":
			for _, z := range must(c.ZRangeWithScores(ctx, key, 0, -1).Result()) {
				add("ZADD", key, strconv.FormatFloat(z.Score, 'f', -1, 64), z.Member.(string))
			}
		case "stream":
			for _, entry := range must(c.XRange(ctx, key, "-", "+").Result()) {
				words := []string{"XADD", key, entry.ID}
				for _, field := range slices.Sorted(maps.Keys(entry.Values)) {
					words = append(words, field, entry.Values[field].(string))
				}
				add(words...)
			}
		default:
			h.T.Fatalf("%s is a %s, which dumpRedis has yet to learn", key, kind)
		}
	}
	return must(json.Marshal(commands))
}

// loadRedis undoes dumpRedis.
func loadRedis(h *harness.Home, dump []byte) {
	var commands [][][]byte
	harness.Must(h.T, json.Unmarshal(dump, &commands))
	pipe := redisOf(h).Pipeline()
	for _, command := range commands {
		words := make([]any, len(command))
		for i, word := range command {
			words[i] = string(word)
		}
		pipe.Do(h.T.Context(), words...)
	}
	must(pipe.Exec(h.T.Context()))
}
