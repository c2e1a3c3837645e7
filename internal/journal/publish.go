package journal

// Owners is who published a file as it now is.
type Owners struct {
	Any bool
	// Others says that another run did, which may still wait for it to be approved.
	Others bool
}

// Publishers looks through every run's steps for those that published content
// with that digest under that name.
func (r *Run) Publishers(name, digest string) (o Owners, err error) {
	err = r.j.db.QueryRow(`SELECT count(*) > 0, coalesce(max(steps.run != ?1 AND NOT cancelled AND stages.state != ?2), 0)
		FROM steps JOIN runs ON runs.number = steps.run JOIN stages ON stages.run = steps.run AND seq = 1
		WHERE kind = ?3 AND input = ?4 AND data ->> '$' = ?5`, r.Number, Done, PublishStep, digest, name).Scan(&o.Any, &o.Others)
	return o, wrap(err)
}
