package forge

import "slices"

// InOrder returns comments as Forge.Comments promises them. A list that grows
// while its pages are read can repeat an entry, so each ID is kept once. Forges
// count whole seconds; comments of one second stay in the order given.
func InOrder(comments []Comment) []Comment {
	seen := make(map[string]bool, len(comments))
	var once []Comment
	for _, c := range comments {
		if !seen[c.ID] {
			seen[c.ID] = true
			once = append(once, c)
		}
	}
	slices.SortStableFunc(once, func(a, b Comment) int { return a.At.Compare(b.At) })
	return once
}
