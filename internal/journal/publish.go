package journal

// Owners is who published a file as it now is.
type Owners struct {
	Any bool
	// Others says that another run may still wait for it to be approved, or has a
	// team that works from it.
	Others bool
}

// Publishers looks through every run's steps for those that published content
// with that digest under that name.
func (r *Run) Publishers(name, digest string) (o Owners, err error) {
	err = r.j.db.QueryRow(`SELECT coalesce(max(kind = ?3), 0), coalesce(max(steps.run != ?1 AND NOT cancelled AND state NOT IN (?2, ?7)
			AND iif(kind = ?3, seq = 1, command = ?8)), 0)
		FROM steps JOIN runs ON runs.number = steps.run JOIN stages ON stages.run = steps.run
		WHERE kind = ?3 AND input = ?4 AND data ->> '$' = ?5 OR kind = ?6 AND input = ?5`,
		r.Number, Done, PublishStep, digest, name, ImportStep, Outdated, TeamCommand).Scan(&o.Any, &o.Others)
	return o, wrap(err)
}

// Published returns the name under which the run last published a file as what, or "".
func (r *Run) Published(what string) (string, error) {
	return first(list(r.j, itself[string], `SELECT data ->> '$' FROM steps WHERE run = ? AND kind = ? AND key GLOB ? ORDER BY rowid DESC`,
		r.Number, PublishStep, "*publish-"+what+"/*"))
}
