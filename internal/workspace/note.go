package workspace

import (
	"crypto/rand"
	"errors"
	"os"
	"strings"
)

// note is the path of a small file that holds a list of strings.
type note string

// read returns the entries that were written in full; none if there is no file.
func (n note) read() []string {
	content, _ := os.ReadFile(string(n))
	entries := strings.Split(string(content), "\x00")
	return entries[:len(entries)-1]
}

func (n note) first() string {
	if entries := n.read(); len(entries) > 0 {
		return entries[0]
	}
	return ""
}

// add appends entries, of which there must be at least one.
func (n note) add(entries ...string) error {
	file, err := os.OpenFile(string(n), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(entries, "\x00") + "\x00")
	return errors.Join(err, file.Close())
}

// set makes entries the only ones, in one step for other processes.
func (n note) set(entries ...string) error {
	fresh := n + note("."+rand.Text())
	if err := fresh.add(entries...); err != nil {
		return errors.Join(err, fresh.remove())
	}
	return os.Rename(string(fresh), string(n))
}

func (n note) remove() error { return removeAll(string(n)) }
