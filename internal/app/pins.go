package app

import (
	"encoding/json"
	"fmt"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/workflow/design"
	"github.com/tewake/tewake/internal/workflow/plan"
	"github.com/tewake/tewake/internal/workflow/release"
	"github.com/tewake/tewake/internal/workflow/run"
)

// request is what a run was asked for, whichever command began it.
type request struct {
	run.Request
	// From is where the user's checkout stood when the run took its base.
	From   git.Position   `json:"from,omitzero"`
	Plan   plan.Options   `json:"plan,omitzero"`
	Design design.Options `json:"design,omitzero"`
	// Documents is the design that Implements is about.
	Documents pinnedDesign    `json:"documents,omitzero"`
	Release   release.Options `json:"release,omitzero"`
	Issue     int             `json:"issue,omitempty"`
	Sync      journal.Merged  `json:"sync,omitzero"` // what was last to be merged in
	// PlanFile is the user's file that the plan is in, if there is one.
	PlanFile string `json:"plan_file,omitempty"`
	// Staged holds the new files that --dirty took in and that were in the user's index.
	Staged []string `json:"staged,omitempty"`
	// Built says that `run` builds the plan, so that a team need not.
	Built bool `json:"built,omitempty"`
}

// pinned is a run's pins, decoded.
type pinned struct {
	request  request
	settings settings
}

func (p pinned) encode() (pins journal.Pins, err error) {
	if pins.Request, err = json.Marshal(p.request); err == nil {
		pins.Settings, err = json.Marshal(p.settings)
	}
	return pins, err
}

func readPins(r *journal.Run) (p pinned, err error) {
	pins, err := r.Pins()
	if err != nil {
		return p, err
	}
	if err = json.Unmarshal(pins.Request, &p.request); err == nil {
		p.settings, err = decodeSettings(pins.Settings)
	}
	p.request.Built = p.request.Built || r.Workflow == runCommand
	if err != nil {
		return p, fmt.Errorf("read what %s pinned: %w", r.ID, err)
	}
	return p, nil
}

// readSettings is readPins without the request, which may be large.
func readSettings(r *journal.Run) (settings, error) {
	data, err := r.Settings()
	if err != nil {
		return settings{}, err
	}
	return decodeSettings(data)
}

func decodeSettings(data json.RawMessage) (s settings, err error) {
	s.Config = config.Default() // for what a later release adds
	s.Config.Jobs = 0           // stored, unless it is left to a fleet
	err = json.Unmarshal(data, &s)
	return s, err
}
