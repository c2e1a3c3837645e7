package journal

import "database/sql"

// TestCommand is the Entry that records, for every run of the repository, the
// command that the user gave for testing it.
type TestCommand string

func (c TestCommand) write(tx *sql.Tx, _ int) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO test_command VALUES (1, ?)`, string(c))
	return err
}

// TestCommand returns the command that the user gave for testing the repository, or "".
func (j *Journal) TestCommand() (string, error) {
	return first(list(j, itself[string], `SELECT command FROM test_command`))
}
