package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Request is what a CLI sent, the same for every protocol.
type Request struct {
	Model  string
	System string // all system and developer text
	User   string // all user text so far, with the project's instructions

	Prompt  string   // the last one
	Prompts int      // how many the conversation has had: 1 in a new one
	Results []Result // of the tool calls since the last prompt, oldest first

	Tools []string // those offered, in the CLI's own names
	Size  int      // of the body, in bytes
	Body  string
}

// Result is what came of a tool call.
type Result struct {
	Text   string
	Failed bool // it was refused, or ended with an error
}

// Steps returns the reply that is due if replies are played in order from the
// last prompt. After the last of them the model ends its turn.
func (r *Request) Steps(replies ...Reply) Reply {
	if len(r.Results) < len(replies) {
		return replies[len(r.Results)]
	}
	return Say("The script is finished.")
}

// userText takes a piece of a user's message. It is a prompt unless it starts
// like the context that the CLI adds by itself.
func (r *Request) userText(text string, added ...string) {
	r.User += text + "\n"
	if !slices.ContainsFunc(added, func(prefix string) bool { return strings.HasPrefix(text, prefix) }) {
		r.Prompt, r.Results = text, nil
		r.Prompts++
	}
}

func (r *Request) need(tool string) error {
	if !slices.Contains(r.Tools, tool) {
		return fmt.Errorf("the script calls %s, but only %v were offered", tool, r.Tools)
	}
	return nil
}

// content is the parts of a message. Both protocols allow a bare string too.
type content []part

type part struct {
	Type string `json:"type"`
	Text string `json:"text"`

	// Anthropic's tool calls and their results
	ID        string  `json:"id"`
	Name      string  `json:"name"`
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
	IsError   bool    `json:"is_error"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]part)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, p := range c {
		texts[i] = p.Text
	}
	return strings.Join(texts, "\n")
}
