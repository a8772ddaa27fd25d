package mcp

import (
	"errors"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/askbridge/askbridge/bridge"
)

func attachmentsArgument() mcpgo.ToolOption {
	return mcpgo.WithArray("attachments", mcpgo.WithStringItems(), mcpgo.Description(
		"Paths of up to 10 files to show them, such as a screenshot or a log. Each must be in the workspace or the temporary folder."))
}

// openFiles opens the files that a call names. Over HTTP it reads no path, which would be the server's and not the agent's.
func (c *Call) openFiles(paths []string) (files []bridge.Attachment, done func(), err error) {
	switch {
	case len(paths) == 0:
		return nil, func() {}, nil
	case c.peer.openFiles == nil:
		return nil, nil, bridge.Unusable(errors.New("paths are taken only over stdio, since the server reads none that a caller names; " +
			"put the text in the call itself, or post the files to the REST API"))
	}
	return c.peer.openFiles(paths)
}

// fileReport is a person's file in a result. It has a Path on the agent's machine, or else a URL.
type fileReport struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Size int    `json:"size"`
	Path string `json:"path,omitempty"`
	URL  string `json:"url,omitempty"`
	Text string `json:"text,omitempty"`
}

func reportFiles(files []bridge.Attachment) (reports []fileReport) {
	for _, a := range files {
		report := fileReport{Name: a.Name, Type: a.Type, Size: a.Size, Path: a.Path, Text: a.Text()}
		if a.Path == "" {
			report.URL = a.URL
		}
		reports = append(reports, report)
	}
	return reports
}

// savedPaths lists where images have been saved, for an agent that is to use one and not only see it.
func savedPaths(images []bridge.Attachment) (paths []string) {
	for _, a := range images {
		if a.Path != "" {
			paths = append(paths, a.Path)
		}
	}
	return paths
}

// Answer returns a text, then an answer's images, then its other files in a block of their own.
// It is for a tool whose own result has no place for files.
func Answer(text string, r bridge.Result) *Result {
	result := Text(text, r.Images...)
	result.Content = append(result.Content, FileBlocks(r.Files)...)
	return result
}

// FileBlocks returns one block that says where some files are, or none if there are none.
func FileBlocks(files []bridge.Attachment) []mcpgo.Content {
	if len(files) == 0 {
		return nil
	}
	return []mcpgo.Content{mcpgo.NewTextContent(bridge.WithFiles("", files))}
}
