package agent

import "time"

// An agent's figures come from outside. Within these bounds, which no real turn
// reaches, they can be stored and added up.
const (
	mostTokens = 1e13
	mostUSD    = 1e9
	lastYear   = 9000
)

// Bounded returns r with its usage between zero and the bounds, so that no turn
// adds to what is left of a budget.
func (r Response) Bounded() Response {
	r.Usage, r.Conversation.Total = r.Usage.bounded(), r.Conversation.Total.bounded()
	return r
}

func (u Usage) bounded() Usage {
	if t := u.Tokens; t != nil {
		u.Tokens = &Tokens{within(t.Input, mostTokens), within(t.Cached, mostTokens), within(t.Output, mostTokens)}
	}
	if u.CostUSD != nil {
		u.CostUSD = new(within(*u.CostUSD, mostUSD))
	}
	return u
}

// TokenCount converts a count that may be too large for an integer.
func TokenCount(n float64) int64 { return int64(within(n, mostTokens)) }

func within[N int64 | float64](n, most N) N {
	if n > 0 {
		return min(n, most)
	}
	return 0 // also for what is not a number
}

// Bounded returns a copy of f with its reset in UTC. One in no year that can be
// stored, as when milliseconds stand for seconds, counts as unknown.
func (f Failure) Bounded() *Failure {
	if f.ResetsAt = f.ResetsAt.UTC(); f.ResetsAt.Year() < 1 || f.ResetsAt.Year() > lastYear {
		f.ResetsAt = time.Time{}
	}
	return &f
}
