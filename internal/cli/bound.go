package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tewake/tewake/internal/app"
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
	const most = 1 << 53 // up to which a float64 is exact
	n, err := strconv.ParseFloat(word, 64)
	if inRange := n > 0 && n <= most; err != nil || !inRange {
		return errors.New("give a number above zero, or leave the flag out")
	}
	if *b.to = N(n); float64(*b.to) != n {
		return errors.New("give a whole number")
	}
	return nil
}

func (b bound[N]) String() string { return fmt.Sprint(*b.to) }
func (bound[N]) Type() string     { return "number" }
