package land

// Together runs start while no batch can begin, so that the calls of Land that
// it starts wait together.
func (q *Queue) Together(start func()) {
	q.turn <- struct{}{}
	defer func() { <-q.turn }()
	start()
}

// Waiting returns how many requests wait for the next batch.
func (q *Queue) Waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting)
}
