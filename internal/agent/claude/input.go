package claude

import (
	"encoding/json"
	"io"
)

// userMessage is a prompt in the input stream.
type userMessage struct {
	Type    string `json:"type"`
	Message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	} `json:"message"`
	// Verbatim says that nobody typed the text, so @path attaches no file and /name runs no command.
	Verbatim bool `json:"client_composed"`
}

func promptLine(prompt string) string {
	message := userMessage{Type: "user", Verbatim: true}
	message.Message.Role, message.Message.Content = "user", prompt
	line, _ := json.Marshal(message) // strings always encode
	return string(line) + "\n"
}

// replies is what follows the prompt on standard input. Claude Code exits once that has ended.
type replies struct {
	reader *io.PipeReader
	writer *io.PipeWriter
}

func newReplies() replies {
	reader, writer := io.Pipe()
	return replies{reader, writer}
}

// send does not wait, since the caller must go on reading what the process prints.
func (r replies) send(line []byte) {
	go r.writer.Write(append(line, '\n')) //nolint:errcheck // after the end, no reply is awaited
}

func (r replies) end() { _ = r.writer.Close() }
