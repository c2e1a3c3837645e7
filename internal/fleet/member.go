package fleet

import "slices"

// member is a worker, as one coordinator knows it.
type member struct {
	Offer
	present       bool
	turns, checks int             // of this run's, in flight
	holders       map[string]bool // that have a workspace there
}

// need is what a piece of work asks of a worker.
type need struct {
	agent  string // empty for a check
	holder string
	// home has the conversation or the unfinished edits. While it is present the
	// turn waits for it, however idle the others are.
	home string
	// shunned have lost this work, and get it again only if no other can do it.
	shunned []string
}

// load returns the count that n adds to, and its bound.
func (m *member) load(n need) (*int, int) {
	if n.agent == "" {
		return &m.checks, m.CheckJobs
	}
	return &m.turns, m.Jobs
}

func (m *member) can(n need) bool {
	return m.present && (n.agent == "" || slices.Contains(m.Agents, n.agent)) && !slices.Contains(n.shunned, m.Name)
}
