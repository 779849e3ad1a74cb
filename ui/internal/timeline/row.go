package timeline

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"crosstalk/ui/internal/theme"
)

// row is a line of cells. Drawing outside it does nothing.
type row []cell

type cell struct {
	text string // empty for a blank
	ink  theme.Ink
	// covered marks the second column of a wide character.
	covered bool
	// solid marks text, which other things do not draw over.
	solid bool
}

func (r row) set(column int, glyph string, ink theme.Ink) {
	if column >= 0 && column < len(r) && !r[column].solid {
		r[column] = cell{text: glyph, ink: ink}
	}
}

// under draws only where the row is blank.
func (r row) under(column int, glyph string, ink theme.Ink) {
	if column >= 0 && column < len(r) && r[column].text == "" {
		r.set(column, glyph, ink)
	}
}

// free reports whether text could go from one column up to another.
func (r row) free(from, to int) bool {
	for column := from; column < to; column++ {
		if column < 0 || column >= len(r) || r[column].solid {
			return false
		}
	}
	return true
}

// write puts text at a column if all of it fits, and reports whether it did.
func (r row) write(column int, text string, ink theme.Ink) bool {
	width := ansi.StringWidth(text)
	if width == 0 || !r.free(column, column+width) {
		return false
	}
	for i := range width {
		r[column+i] = cell{ink: ink, covered: true, solid: true}
	}
	r[column].text, r[column].covered = text, false
	return true
}

func (r row) String() string {
	var line, run strings.Builder
	var ink theme.Ink
	for _, c := range r {
		if c.covered {
			continue
		}
		if c.ink != ink {
			line.WriteString(ink.Paint(run.String()))
			run.Reset()
			ink = c.ink
		}
		run.WriteString(cmp.Or(c.text, " "))
	}
	return line.String() + ink.Paint(run.String())
}
