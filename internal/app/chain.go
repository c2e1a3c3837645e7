package app

import (
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
)

// Which stages a run has, and in which order.

// follow makes sure that each of next can follow the one before. It returns them
// with ship before a team that follows a run.
func follow(command string, next []string) (all []string, err error) {
	for _, name := range next {
		at := slices.Index(commandOrder, command)
		later := commandOrder[at+1:]
		switch {
		case command == designCommand:
			return nil, fault.New("--then: nothing can follow design").Remedy("Read the documents, and then build some with `tewake run --implements FR-001`.")
		case at < 0 || len(later) == 0:
			return nil, fault.New("--then: nothing can follow %s", command).Remedy("Put %s last.", command)
		case command == planCommand && name != runCommand && name != teamCommand:
			return nil, fault.New("--then: %q cannot follow %s", name, command).Remedy("Begin with run, as in --then run,verify, or give team.")
		case !slices.Contains(later, name):
			return nil, fault.New("--then: %q cannot follow %s", name, command).Remedy("Choose from %s, in that order.", strings.Join(later, ","))
		case name == teamCommand && command != planCommand && command != shipCommand:
			all = append(all, shipCommand)
		}
		all, command = append(all, name), name
	}
	return all, nil
}

// restage returns the stages of a locked run as they should be, and the first to carry out.
type restage func([]journal.Stage) (stages []journal.Stage, first int)

// goingOn returns the restage of a job that carries out commands. The run's last
// stage goes on if it is an unfinished one of the first command, and fits.
func goingOn(commands []string, fits func(last journal.Stage) bool) restage {
	return func(stages []journal.Stage) ([]journal.Stage, int) {
		if last := stages[len(stages)-1]; last.Command == commands[0] && !last.Over() && fits(last) {
			return redirect(stages, last.Seq, commands[1:]), last.Seq
		}
		return withStage(stages, commands), len(stages) + 1
	}
}

// redirect makes next what follows the first unfinished stage with a Seq of at
// least from, or the whole run if there is none. Commands that cannot follow that
// stage get stages of their own. next is in order.
func redirect(stages []journal.Stage, from int, next []string) []journal.Stage {
	if len(next) == 0 {
		return stages
	}
	stages = slices.Clone(stages)
	for i, stage := range stages {
		if stage.Seq >= from && !stage.Over() {
			at, named := slices.BinarySearchFunc(next, stage.Command, inOrder)
			if stages[i].Next = next[at:]; named {
				stages[i].Next = next[at+1:]
			}
			if at > 0 {
				return withStage(stages, next[:at])
			}
			return stages
		}
	}
	return withStage(stages, next)
}

// inOrder compares two commands by which may follow the other.
func inOrder(a, b string) int { return slices.Index(commandOrder, a) - slices.Index(commandOrder, b) }

// merged returns each of commands once, in the order in which they follow one another.
func merged(commands []string) []string {
	return slices.Compact(slices.SortedStableFunc(slices.Values(commands), inOrder))
}

// onward returns the commands to go on to, given those that a stage has as its next. They
// inherit what was to follow a stopped stage that gives way to them. A run has one team
// at most, which does the shipping for as long as it stands.
func onward(all []journal.Stage, next []string) []string {
	for _, s := range all {
		if len(next) > 0 && !s.Over() && s.Command == next[0] {
			next = merged(slices.Concat(next, s.Next))
		}
	}
	_, stands := standingTeam(all)
	return slices.DeleteFunc(slices.Clone(next), func(name string) bool {
		return name == teamCommand && hadTeam(all) || name == shipCommand && stands
	})
}

// withStage adds a stage for the first of commands. An unfinished stage of that
// command, or of applying, gives way to it.
func withStage(stages []journal.Stage, commands []string) []journal.Stage {
	stages = outdate(stages, func(s journal.Stage) bool {
		return !s.Over() && (s.Command == commands[0] || s.Command == applyCommand)
	})
	return append(stages, journal.Stage{Seq: len(stages) + 1, Command: commands[0], Next: commands[1:], Standing: journal.Standing{State: journal.Running}})
}

// heldBack reports whether s is shipping that waits for a later stage, which may yet land a mend.
func heldBack(s journal.Stage, all []journal.Stage) bool {
	return s.Command == shipCommand && slices.ContainsFunc(all[s.Seq:], func(later journal.Stage) bool {
		return !later.Over() && (later.Command == verifyCommand || later.Command == syncCommand)
	})
}

// perishes reports whether s can be outdated. Planning and building stay done.
func perishes(s journal.Stage) bool { return s.Command != planCommand && !builds(s.Command) }

// outdate returns stages with those outdated that match and perish.
func outdate(stages []journal.Stage, match func(journal.Stage) bool) []journal.Stage {
	stages = slices.Clone(stages)
	for i, stage := range stages {
		if perishes(stage) && match(stage) {
			stages[i].Standing = journal.Standing{State: journal.Outdated}
		}
	}
	return stages
}

// entriesOf returns what stores stages.
func entriesOf(stages []journal.Stage) (entries []journal.Entry) {
	for _, stage := range stages {
		if entries = append(entries, stage); stage.Over() {
			entries = append(entries, journal.Withdraw{Stage: stage.Seq})
		}
	}
	return entries
}
