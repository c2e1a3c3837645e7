package status

import "slices"

// Review is a turn that gave a verdict or findings.
type Review struct {
	Step
	// Latest says that its judge has not reviewed the same work since, so that
	// its findings stand.
	Latest bool
	// OfPlan says that it came before any work on a task.
	OfPlan bool
}

// Reviews returns the run's reviews, newest first.
func (d Detail) Reviews() (reviews []Review) {
	type seat struct{ judge, task string }
	last, building := map[seat]int{}, false
	for _, step := range d.Steps {
		if building = building || step.Task != ""; step.Verdict != "" || len(step.Findings) > 0 {
			last[seat{step.Name, step.Task}] = len(reviews)
			reviews = append(reviews, Review{Step: step, OfPlan: !building})
		}
	}
	for _, i := range last {
		reviews[i].Latest = true
	}
	slices.Reverse(reviews)
	return reviews
}
