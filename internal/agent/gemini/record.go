package gemini

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/agent/stream"
)

// keepStoppedWork undoes what Gemini does when it is stopped during a request:
// it ends the conversation's file with a line that takes back the whole turn.
// The file is not a public format, so this makes do. If it fails, the next turn
// remembers less, or finds the conversation lost.
func keepStoppedWork(h home, conversation string) {
	const shortID = 8
	kept := h.usersPath("tmp")
	names, _ := fs.Glob(os.DirFS(kept), "*/chats/session-*-"+conversation[:min(shortID, len(conversation))]+".jsonl")
	for _, name := range names {
		path := filepath.Join(kept, name)
		if at, found := takenBackAt(path, conversation); found {
			_ = os.Truncate(path, at)
		}
	}
}

type recordLine struct {
	Conversation string `json:"sessionId"` // of the first line
	Message      string `json:"id"`
	RewindTo     string `json:"$rewindTo"`
	Patch        struct {
		Removed []string `json:"removeIds"`
	} `json:"$patch"`
}

// takenBackAt returns where messages are removed after the last one was added,
// if path is the conversation's file.
func takenBackAt(path, conversation string) (at int64, found bool) {
	file, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer func() { _ = file.Close() }()
	var offset int64
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return at, found && errors.Is(err, io.EOF)
		}
		var l recordLine
		stream.Decode(line, &l)
		switch {
		case offset == 0 && l.Conversation != conversation:
			return 0, false
		case l.Message != "":
			found = false
		case !found && (l.RewindTo != "" || len(l.Patch.Removed) > 0):
			at, found = offset, true
		}
		offset += int64(len(line))
	}
}
