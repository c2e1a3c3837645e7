package journal

import (
	"errors"
	"strings"
	"time"
)

// ErrAnswered is returned by Post for a question that has an answer.
var ErrAnswered = errors.New("the question has been answered already")

// MessageKind is what a message from outside is for.
type MessageKind string

// The kinds of message.
const (
	Answer MessageKind = "answer"
	Stop   MessageKind = "cancel"
	// Pause interrupts the process that is live when it is posted, and no later one.
	Pause    MessageKind = "pause"
	Feedback MessageKind = "feedback"
	Edit     MessageKind = "edit" // by hand, in a task's workspace
	// EditInTurn is an Edit among the files of a turn that was cut short, and goes on with them.
	EditInTurn MessageKind = "edit_in_turn"
)

// Channel is the way by which a message came. None leads from an agent.
type Channel string

// The channels.
const (
	ByCommand  Channel = "command"  // such as `tewake answer`
	ByTerminal Channel = "terminal" // typed at tewake's prompt
	ByWeb      Channel = "web"      // in a form of `tewake ui`
	ByYes      Channel = "yes"      // the question's default, under --yes
	ByOpen     Channel = "open"     // by editing in `tewake open`
	ByFlag     Channel = "flag"     // answered ahead, as by --on-red
)

// Message is an entry of the inbox, through which all that comes from outside
// enters a run. No entry is ever changed or deleted.
type Message struct {
	Seq      int64       `json:"seq"` // given by Post
	Kind     MessageKind `json:"kind"`
	Question int         `json:"question,omitempty"`
	Option   string      `json:"option,omitempty"`
	Text     string      `json:"text,omitempty"`
	Channel  Channel     `json:"channel"`
}

// EditMessage says that the user has changed the files of holder's workspace from
// one commit to another. Edits to the run's branch are Feedback, which adds a task.
func EditMessage(kind MessageKind, holder, from, to string) Message {
	return Message{Kind: kind, Option: holder, Text: from + " " + to, Channel: ByOpen}
}

// IsEdit reports whether m is from EditMessage.
func (m Message) IsEdit() bool { return m.Channel == ByOpen && m.Kind != Answer }

// Edited returns the commits of such a message.
func (m Message) Edited() (from, to string) {
	from, to, _ = strings.Cut(m.Text, " ")
	return from, to
}

const heard = `(SELECT coalesce(max(f.value ->> 'seq'), 0) FROM steps, json_each(steps.data, '$.feedback') f WHERE run = ?1 AND kind = ?2 AND finished)`

// Heard returns the Seq of the last feedback that a step has taken.
func (r *Run) Heard() (int64, error) {
	return first(list(r.j, itself[int64], `SELECT `+heard, r.Number, ReceiveStep))
}

// Unheard counts the feedback that no step has taken.
func (r *Run) Unheard() (int, error) {
	return first(list(r.j, itself[int], `SELECT count(*) FROM inbox WHERE run = ?1 AND kind = ?3 AND seq + 0 > `+heard, r.Number, ReceiveStep, Feedback))
}

// Latest returns the Seq of the last message, or 0.
func (r *Run) Latest() (int64, error) {
	return first(list(r.j, itself[int64], `SELECT coalesce(max(seq), 0) FROM inbox WHERE run = ?`, r.Number))
}

// Missed reports whether the user has sent feedback or an answer, after the message
// with that Seq, that no step has taken.
func (r *Run) Missed(after int64) (bool, error) {
	return first(list(r.j, itself[bool], `SELECT EXISTS (SELECT 1 FROM inbox m WHERE run = ?1 AND seq > ?3 AND (
		kind = ?4 AND seq + 0 > `+heard+` OR EXISTS (
			SELECT 1 FROM questions q WHERE run = ?1 AND number = m.question AND NOT withdrawn
				AND NOT EXISTS (SELECT 1 FROM steps WHERE run = ?1 AND key = q.key AND input = q.input AND finished))))`,
		r.Number, ReceiveStep, after, Feedback))
}

// Post appends m to the inbox. It needs no lock on the run.
func (r *Run) Post(m Message) error {
	now := time.Now()
	result, err := r.j.db.Exec(`INSERT INTO inbox (run, kind, question, option, text, channel, at)
		VALUES (?, ?, nullif(?, 0), ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		r.Number, m.Kind, m.Question, m.Option, m.Text, m.Channel, millis{&now})
	if err != nil {
		return wrap(err)
	}
	if n, err := result.RowsAffected(); err != nil || n > 0 {
		return wrap(err)
	}
	return ErrAnswered
}

// Inbox returns the messages after the one with that Seq.
func (r *Run) Inbox(after int64) ([]Message, error) { return r.messages(`seq > ?`, after) }

// AnswerTo returns the answer to a question, or the zero Message.
func (r *Run) AnswerTo(question int) (Message, error) {
	return first(r.messages(`question = ?`, int64(question)))
}

func (r *Run) messages(where string, arg int64) ([]Message, error) {
	return list(r.j, func(m *Message) []any { return []any{&m.Seq, &m.Kind, &m.Question, &m.Option, &m.Text, &m.Channel} },
		`SELECT seq, kind, coalesce(question, 0), option, text, channel FROM inbox WHERE run = ? AND `+where+` ORDER BY seq`, r.Number, arg)
}
