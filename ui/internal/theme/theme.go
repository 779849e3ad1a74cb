// Package theme holds the reviewer's colours. They are mid-tones, which read on
// light and dark backgrounds alike, and nothing is told by colour alone.
package theme

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"crosstalk/scoring"
)

// Ink is a style, reduced to its escape sequences: a frame has thousands of
// styled runs, too many to render each through Lip Gloss. The zero value is plain.
type Ink struct{ open, close string }

// Paint returns text in the ink.
func (i Ink) Paint(text string) string {
	if text == "" {
		return ""
	}
	return i.open + text + i.close
}

// Theme is the inks for one terminal.
type Theme struct {
	Profile                              termenv.Profile
	Strong, Faint, Accent, Title, Banner Ink
	Caller, Agent, Both                  Ink
	Fail, Warn, Good                     Ink
	// Heat has an ink for each pair of intensities, upper then lower, for drawing
	// with half blocks. It is nil on a terminal with too few colours.
	Heat [][]Ink
}

// AccentColour is for components that style themselves.
const AccentColour = "99"

// New makes the inks for a terminal.
func New(renderer *lipgloss.Renderer) *Theme {
	ink := func(style lipgloss.Style) Ink {
		before, after, _ := strings.Cut(style.Render("x"), "x")
		return Ink{before, after}
	}
	plain := renderer.NewStyle()
	colour := func(code lipgloss.Color) lipgloss.Style { return plain.Foreground(code) }
	t := &Theme{
		Profile: renderer.ColorProfile(),
		Strong:  ink(plain.Bold(true)), Faint: ink(colour("244")),
		Accent: ink(colour(AccentColour).Bold(true)),
		Title:  ink(colour("231").Background(lipgloss.Color("62")).Bold(true)),
		Banner: ink(colour("16").Background(lipgloss.Color("221"))),
		Caller: ink(colour("32")), Agent: ink(colour("172")), Both: ink(colour("168")),
		Fail: ink(colour("167").Bold(true)), Warn: ink(colour("136").Bold(true)), Good: ink(colour("35")),
	}
	if renderer.ColorProfile() <= termenv.ANSI256 {
		ramp := []int{16, 17, 54, 91, 127, 162, 167, 208, 214, 220, 229}
		for _, upper := range ramp {
			var row []Ink
			for _, lower := range ramp {
				row = append(row, ink(colour(lipgloss.Color(strconv.Itoa(upper))).Background(lipgloss.Color(strconv.Itoa(lower)))))
			}
			t.Heat = append(t.Heat, row)
		}
	}
	return t
}

// Of is a party's ink.
func (t *Theme) Of(party scoring.Party) Ink {
	if party == scoring.Caller {
		return t.Caller
	}
	return t.Agent
}

// For is a severity's ink.
func (t *Theme) For(severity scoring.Severity) Ink {
	switch severity {
	case scoring.Fail:
		return t.Fail
	case scoring.Warn:
		return t.Warn
	case scoring.OK:
	}
	return t.Faint
}

// Fit cuts or pads text, which may be painted, to exactly width columns.
func Fit(text string, width int) string {
	text = ansi.Truncate(text, max(width, 0), "…")
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}

// FitEnd is Fit for a path: it keeps the end.
func FitEnd(text string, width int) string {
	for excess := ansi.StringWidth(text) - width; excess > 0 && width > 1; excess++ {
		// Half of a wide character cannot be cut, so the first try may be too long.
		if cut := ansi.TruncateLeft(text, excess+1, "…"); ansi.StringWidth(cut) <= width {
			return Fit(cut, width)
		}
	}
	return Fit(text, width)
}

// Spread puts left and right at the two ends of a line, and cuts left if they meet.
func Spread(left, right string, width int) string {
	return Fit(Fit(left, width-ansi.StringWidth(right))+right, width)
}
