package cli

import (
	"fmt"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/config"
)

// bound is the value of a flag that takes a number above zero.
type bound[N int | int64 | float64] struct {
	to       *N
	liftable bool // by the word none
}

func (b bound[N]) Set(word string) error {
	if word == "none" && b.liftable {
		*b.to = app.Lifted
		return nil
	}
	var ok bool
	if *b.to, ok = config.Positive[N](word); ok {
		return nil
	}
	want := "a whole number above zero"
	if N(1)/2 > 0 {
		want = "a number above zero"
	}
	if b.liftable {
		want += " or none"
	}
	return fmt.Errorf("give %s, or leave the flag out", want)
}

func (b bound[N]) String() string { return fmt.Sprint(*b.to) }
func (bound[N]) Type() string     { return "number" }
