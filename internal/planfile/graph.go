package planfile

import "slices"

// Waves groups valid tasks by their longest chain of blockers: the first wave
// can start at once, and each other when those before it have landed. Done
// tasks count as landed and are in no wave. A wave keeps the plan's order.
func Waves(tasks []Task) [][]Task {
	index := indexByID(tasks)
	depths := make([]int, len(tasks)) // from 1; 0 until known
	var depth func(i int) int
	depth = func(i int) int {
		if depths[i] == 0 && !tasks[i].Done {
			depths[i] = 1
			for _, id := range tasks[i].BlockedBy {
				if blocker, ok := index[id]; ok {
					depths[i] = max(depths[i], depth(blocker)+1)
				}
			}
		}
		return depths[i]
	}
	var waves [][]Task
	for i, t := range tasks {
		if t.Done {
			continue
		}
		wave := depth(i) - 1
		for len(waves) <= wave {
			waves = append(waves, nil)
		}
		waves[wave] = append(waves[wave], t)
	}
	return waves
}

func indexByID(tasks []Task) map[string]int {
	index := make(map[string]int, len(tasks))
	for i, t := range tasks {
		index[t.ID] = i
	}
	return index
}

// findCycle returns IDs of which each is blocked by the next and the last is
// the first, or nil. Every blocker must be in index.
func findCycle(tasks []Task, index map[string]int) []string {
	entered, cleared := make([]bool, len(tasks)), make([]bool, len(tasks))
	var trail []string
	var visit func(i int) []string
	visit = func(i int) []string {
		if cleared[i] {
			return nil
		}
		trail = append(trail, tasks[i].ID)
		if entered[i] {
			return trail[slices.Index(trail, tasks[i].ID):]
		}
		entered[i] = true
		for _, id := range tasks[i].BlockedBy {
			if cycle := visit(index[id]); cycle != nil {
				return cycle
			}
		}
		cleared[i], trail = true, trail[:len(trail)-1]
		return nil
	}
	for i := range tasks {
		if cycle := visit(i); cycle != nil {
			return cycle
		}
	}
	return nil
}
