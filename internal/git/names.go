package git

// Short abbreviates a commit's ID for people.
func Short(commit string) string { return commit[:min(len(commit), 10)] }

// Paths returns the path of each change.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}
