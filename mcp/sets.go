package mcp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
)

// Set is the tools and resources that a client lists or hides together. Hidden tools stay callable.
type Set struct {
	Name      string
	Tools     []Tool
	Resources []Resource
	// Instructions go to the model of a client that lists the set.
	Instructions string
	// OnRequest hides the set from a client that names no sets.
	OnRequest bool
	// ReportsUnknown gives a client that lists the set a failed result, and not a protocol error, for a tool that does not exist.
	ReportsUnknown bool
}

// Tool is one MCP tool. An error from Handle is shown to the model as a failed call.
type Tool struct {
	mcpgo.Tool
	// Group, if set, is a name by which a client can disable several tools at once.
	Group  string
	Handle func(ctx context.Context, c *Call) (*Result, error)
}

// Resource is one MCP resource, which Read gives as text.
type Resource struct {
	mcpgo.Resource
	Read func(ctx context.Context, c *Call) ([]byte, error)
}

// Choice is what one client has chosen about the tools.
type Choice struct {
	Listed []Set
	// Disabled names, with commas between, the tools and groups that are neither listed nor callable.
	Disabled string
	// Timeout is for the questions of tools that take no time-out as an argument. It is nil if none was chosen.
	Timeout *time.Duration
}

func splitNames(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// ChooseSets returns the sets that a comma-separated list names, or the usual ones for an empty list.
func ChooseSets(all []Set, list string) (chosen []Set, err error) {
	var known []string
	names := splitNames(list)
	for _, set := range all {
		if known = append(known, set.Name); slices.Contains(names, set.Name) || len(names) == 0 && !set.OnRequest {
			chosen = append(chosen, set)
		}
	}
	for _, name := range names {
		if last := len(known) - 1; !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no tool set named %.50q; the sets are %s and %s", name, strings.Join(known[:last], ", "), known[last])
		}
	}
	return chosen, nil
}

// ParseTimeout reads a [Choice.Timeout] in seconds, where 0 is never.
func ParseTimeout(text string) (*time.Duration, error) {
	if text == "" {
		return nil, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if valid := err == nil && seconds >= 0; !valid {
		return nil, errors.New("must be a number of seconds, or 0 for never")
	}
	return new(wholeSeconds(seconds)), nil
}

func wholeSeconds(seconds float64) time.Duration {
	return time.Duration(math.Ceil(min(seconds, bridge.MaxTimeout.Seconds()))) * time.Second
}

func (c Choice) disables(names ...string) bool {
	return slices.ContainsFunc(splitNames(c.Disabled), func(name string) bool { return slices.Contains(names, name) })
}

func (c Choice) instructions() (text string) {
	for _, set := range c.Listed {
		text += set.Instructions
	}
	return text
}

// unknownTool takes the calls of tools that do not exist. It is in no set, so it is never listed.
const unknownTool = "unknown tool"

// choiceHooks show each client what it has chosen. The library's tool filter
// will not do, because it also blocks the calls of what it hides.
func choiceHooks(tools map[string]Tool) *server.Hooks {
	hooks := &server.Hooks{}
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcpgo.ListToolsRequest, result *mcpgo.ListToolsResult) {
		choice := peerFrom(ctx).choice
		result.Tools = slices.DeleteFunc(result.Tools, func(t mcpgo.Tool) bool {
			return choice.disables(t.Name, tools[t.Name].Group) || !slices.ContainsFunc(choice.Listed, func(set Set) bool {
				return slices.ContainsFunc(set.Tools, func(listed Tool) bool { return listed.Name == t.Name })
			})
		})
	})
	hooks.AddBeforeCallTool(func(ctx context.Context, _ any, request *mcpgo.CallToolRequest) {
		choice, name := peerFrom(ctx).choice, request.Params.Name
		switch t, known := tools[name]; {
		case choice.disables(name, t.Group):
			request.Params.Name += " (disabled)" // The library then finds no such tool.
		case name == unknownTool || !known && slices.ContainsFunc(choice.Listed, func(set Set) bool { return set.ReportsUnknown }):
			request.Params.Name, request.Params.Arguments = unknownTool, name
		}
	})
	hooks.AddAfterListResources(func(ctx context.Context, _ any, _ *mcpgo.ListResourcesRequest, result *mcpgo.ListResourcesResult) {
		result.Resources = []mcpgo.Resource{}
		for _, set := range peerFrom(ctx).choice.Listed {
			for _, r := range set.Resources {
				result.Resources = append(result.Resources, r.Resource)
			}
		}
	})
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcpgo.InitializeRequest, result *mcpgo.InitializeResult) {
		result.Instructions = peerFrom(ctx).choice.instructions()
	})
	hooks.AddAfterDiscover(func(ctx context.Context, _ any, _ *mcpgo.DiscoverRequest, result *mcpgo.DiscoverResult) {
		result.Instructions = peerFrom(ctx).choice.instructions()
	})
	return hooks
}
