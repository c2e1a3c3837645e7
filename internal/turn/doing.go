package turn

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/text"
)

// LogFile returns the path of the transcript or the check output with that name.
func LogFile(logDir, name string) string {
	return filepath.Join(logDir, filepath.FromSlash(name)+".log")
}

// DoingFile holds the LastDeed of a turn whose transcript is still on another machine.
func DoingFile(logDir, step string) string {
	return filepath.Join(logDir, filepath.FromSlash(step)+".doing")
}

// LastDeed returns the latest thing that the end of a transcript tells, as one line, or "".
func LastDeed(transcript string, player agent.Agent) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close() //nolint:errcheck // only read
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	tail := make([]byte, min(info.Size(), 128<<10))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	lines := bytes.Split(tail[:n], []byte("\n"))
	if int64(len(tail)) < info.Size() {
		lines = lines[1:] // it began earlier
	}
	for _, line := range slices.Backward(lines[:max(0, len(lines)-1)]) {
		if bytes.HasPrefix(line, []byte(">")) { // the prompt
			break
		}
		if deeds := player.Describe(line); len(deeds) > 0 {
			return text.Line(text.FirstLine(deeds[len(deeds)-1]), 200)
		}
	}
	return ""
}
