package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// wire is the format of one maker's model API.
type wire interface {
	// route is how the path of a request for a reply ends.
	route() string
	// read returns the tools on offer, and the messages since the model's last.
	read(request object) (tools []string, news []any)
	// write streams a reply as server-sent events.
	write(w io.Writer, r reply)
}

type object = map[string]any

// anthropic is the Messages API, which Claude Code uses.
type anthropic struct{}

func (anthropic) route() string { return "/v1/messages" }

func (anthropic) read(request object) (tools []string, news []any) {
	for _, tool := range list(request, "tools") {
		tools = append(tools, text(tool, "name"))
	}
	return tools, since(list(request, "messages"), "assistant")
}

func (anthropic) write(w io.Writer, r reply) {
	usage, stop := object{"input_tokens": 1, "output_tokens": 1}, "end_turn"
	send(w, object{"type": "message_start", "message": object{"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}})
	for i, r := range r.all() {
		block, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}
		if r.tool != "" {
			block = object{"type": "tool_use", "id": r.id, "name": r.tool, "input": object{}}
			delta, stop = object{"type": "input_json_delta", "partial_json": encode(r.input)}, "tool_use"
		}
		send(w,
			object{"type": "content_block_start", "index": i, "content_block": block},
			object{"type": "content_block_delta", "index": i, "delta": delta},
			object{"type": "content_block_stop", "index": i})
	}
	send(w, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage}, object{"type": "message_stop"})
}

// responses is OpenAI's Responses API, which Codex uses.
type responses struct{}

func (responses) route() string { return "/v1/responses" }

func (responses) read(request object) (tools []string, news []any) {
	offered := list(request, "tools")
	for _, item := range list(request, "input") {
		offered, news = append(offered, list(item, "tools")...), append(news, item)
		if text(item, "role") == "assistant" || strings.HasSuffix(text(item, "type"), "_call") || text(item, "type") == "additional_tools" {
			news = nil
		}
	}
	for _, tool := range offered {
		for _, member := range list(tool, "tools") {
			// "functions" is the namespace of tools that have none.
			tools = append(tools, strings.TrimPrefix(text(tool, "name")+"."+text(member, "name"), "functions."))
		}
		if text(tool, "type") != "namespace" {
			tools = append(tools, cmp.Or(text(tool, "name"), text(tool, "type")))
		}
	}
	return tools, news
}

func (responses) write(w io.Writer, r reply) {
	item := object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "content": []any{object{"type": "output_text", "text": r.text}}}
	if script, free := r.input.(string); free {
		item = object{"type": "custom_tool_call", "call_id": r.id, "name": r.tool, "input": script}
	} else if r.tool != "" {
		item = object{"type": "function_call", "call_id": r.id, "name": r.tool, "arguments": encode(r.input)}
	}
	if namespace, name, found := strings.Cut(r.tool, "."); found {
		item["namespace"], item["name"] = namespace, name
	}
	send(w, object{"type": "response.output_item.done", "item": item}, object{"type": "response.completed", "response": object{"id": "resp_" + r.id}})
}

// gemini is the Gemini API.
type gemini struct{}

func (gemini) route() string { return ":streamGenerateContent" }

func (gemini) read(request object) (tools []string, news []any) {
	for _, group := range list(request, "tools") {
		for _, tool := range list(group, "functionDeclarations") {
			tools = append(tools, text(tool, "name"))
		}
	}
	return tools, since(list(request, "contents"), "model")
}

func (gemini) write(w io.Writer, r reply) {
	part := object{"text": r.text}
	if r.tool != "" {
		part = object{"functionCall": object{"name": r.tool, "args": r.input}}
	}
	send(w, object{"candidates": []any{object{"content": object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}}})
}

// chatCompletions is OpenAI's Chat Completions API, which opencode uses for a provider of the user's own.
type chatCompletions struct{}

func (chatCompletions) route() string { return "/v1/chat/completions" }

func (chatCompletions) read(request object) (tools []string, news []any) {
	for _, tool := range list(request, "tools") {
		tools = append(tools, text(field(tool, "function"), "name"))
	}
	return tools, since(list(request, "messages"), "assistant")
}

func (chatCompletions) write(w io.Writer, r reply) {
	delta, finish := object{"role": "assistant", "content": r.text}, "stop"
	if r.tool != "" {
		var calls []any
		for i, r := range r.all() {
			calls = append(calls, object{"index": i, "id": r.id, "type": "function", "function": object{"name": r.tool, "arguments": encode(r.input)}})
		}
		delta, finish = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	send(w, object{"id": r.id, "choices": []any{object{"index": 0, "delta": delta, "finish_reason": finish}}})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// send writes events. One that has a type is named for it.
func send(w io.Writer, events ...object) {
	for _, event := range events {
		if name := text(event, "type"); name != "" {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// since returns the messages after the last one in a role.
func since(messages []any, role string) []any {
	for i, message := range slices.Backward(messages) {
		if text(message, "role") == role {
			return messages[i+1:]
		}
	}
	return messages
}

// texts returns every string in a JSON value.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, texts(value[key])...)
		}
	}
	return all
}

func field(value any, key string) any {
	fields, _ := value.(object)
	return fields[key]
}

func text(value any, key string) string {
	s, _ := field(value, key).(string)
	return s
}

func list(value any, key string) []any {
	items, _ := field(value, key).([]any)
	return items
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
