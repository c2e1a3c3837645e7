package journal

import "database/sql"

// Spend is what one agent process consumed. A nil part was not reported.
type Spend struct {
	Step, Role, Agent, Task string
	Turns                   int // 0 for a process that an outage or a signal cut short
	Input, Cached, Output   *int64
	USD                     *float64
	// Subscription says that a flat fee paid for it, so USD is what the API would have cost.
	Subscription bool
}

func (s Spend) write(tx *sql.Tx, run int) error {
	_, err := tx.Exec(`INSERT INTO spend VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		run, s.Step, s.Role, s.Agent, s.Task, s.Turns, s.Input, s.Cached, s.Output, s.USD, s.Subscription)
	return err
}

// Spending returns each Spend of the run, oldest first.
func (r *Run) Spending() ([]Spend, error) { return r.SpendingAfter(0) }

// SpendingAfter is Spending without the first n, which never change.
func (r *Run) SpendingAfter(n int) ([]Spend, error) {
	return list(r.j, func(s *Spend) []any {
		return []any{&s.Step, &s.Role, &s.Agent, &s.Task, &s.Turns, &s.Input, &s.Cached, &s.Output, &s.USD, &s.Subscription}
	}, `SELECT step, role, agent, task, turns, input, cached, output, usd, subscription FROM spend WHERE run = ? ORDER BY rowid LIMIT -1 OFFSET ?`, r.Number, n)
}

// Total is the sum of a run's Spend.
type Total struct {
	Turns                 int
	Input, Cached, Output int64
	USD                   float64
	Equivalent            float64 // the part of USD that a subscription paid for
	// Counted and Priced are how many of the turns reported tokens, and a cost.
	Counted, Priced int
}

// Total returns what the run has consumed.
func (r *Run) Total() (Total, error) {
	return first(list(r.j, func(t *Total) []any {
		return []any{&t.Turns, &t.Input, &t.Cached, &t.Output, &t.USD, &t.Equivalent, &t.Counted, &t.Priced}
	}, `SELECT coalesce(sum(turns), 0),
			coalesce(sum(input), 0), coalesce(sum(cached), 0), coalesce(sum(output), 0), total(usd), total(usd * subscription),
			coalesce(sum(turns) FILTER (WHERE input NOT NULL), 0), coalesce(sum(turns) FILTER (WHERE usd NOT NULL), 0)
		FROM spend WHERE run = ?`, r.Number))
}

// Add counts s into t.
func (t *Total) Add(s Spend) {
	t.Turns += s.Turns
	if s.Input != nil {
		t.Input, t.Cached, t.Output = t.Input+*s.Input, t.Cached+*s.Cached, t.Output+*s.Output
		t.Counted += s.Turns
	}
	if s.USD != nil {
		t.USD += *s.USD
		t.Priced += s.Turns
		if s.Subscription {
			t.Equivalent += *s.USD
		}
	}
}

// Tokens returns the tokens of all three kinds.
func (t Total) Tokens() int64 { return t.Input + t.Cached + t.Output }
