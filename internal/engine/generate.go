package engine

import (
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/turn"
)

// Generated is what came of a command that writes files.
type Generated = turn.Generated

// Generate runs a command on a commit, and takes what it makes of paths.
func (s *Scope) Generate(commit, command string, paths []string) Generated {
	x := s.x
	id := journal.Step{Key: s.stepKey("generate"), Input: commit, Kind: journal.GitStep}
	return step(s, id, func(*pending) Generated {
		made, err := x.Local.Generate(s.ctx, turn.GenerateRequest{
			Step: id.Key, Commit: commit, Command: command, Paths: paths, Copy: x.Config.Copy, Timeout: time.Duration(x.Config.Timeouts.Check),
		})
		s.must(err)
		return made
	})
}
