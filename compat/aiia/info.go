package aiia

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/mcp"
)

type object = map[string]any

// info reads the resource aiia://server/info.
func (s *toolSet) info(ctx context.Context, c *mcp.Call) ([]byte, error) {
	counts, err := c.Backend.Counts(ctx)
	queue, console := object{"initialized": err == nil}, object{"host": nil, "port": nil, "running": err == nil}
	if err == nil {
		queue["size"], queue["pending"] = counts.Open, counts.Open
	}
	if address, err := url.Parse(s.url()); err == nil && address.Host != "" {
		console["host"] = address.Hostname()
		if port, err := strconv.Atoi(address.Port()); err == nil {
			console["port"] = port
		}
	}
	return json.Marshal(object{
		"name": "askbridge", "version": s.version, "transport": c.Transport, "build": buildInfo(),
		"runtime": object{
			"platform": runtime.GOOS + "-" + runtime.GOARCH, "started_at_unix": s.started.Unix(), "uptime_seconds": int(time.Since(s.started).Seconds()),
		},
		"process": object{"pid": os.Getpid()}, "web_ui": console, "task_queue": queue,
		"interactive_feedback": object{
			"created_total": s.created.Load(), "completed_total": s.completed.Load(), "failed_total": s.failed.Load(),
		},
	})
}

// buildInfo gives what Go records of the checkout, which does not include its branch.
func buildInfo() object {
	build := object{"git_commit": nil, "git_branch": nil, "git_dirty": nil}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build["git_commit"] = setting.Value
		case "vcs.modified":
			build["git_dirty"] = setting.Value == "true"
		}
	}
	return build
}
