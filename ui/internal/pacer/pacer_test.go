package pacer

import (
	"io"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

type quitter struct{}

func (quitter) Init() tea.Cmd                         { return tea.Quit }
func (q quitter) Update(tea.Msg) (tea.Model, tea.Cmd) { return q, nil }
func (quitter) View() string                          { return "" }

func TestTheRenderersTickerCanBeReached(t *testing.T) {
	program := tea.NewProgram(quitter{}, tea.WithInput(nil), tea.WithOutput(io.Discard), Option())
	if _, err := program.Run(); err != nil || tickerOf(program) == nil {
		t.Errorf("no ticker; the program ended with %v", err)
	}
}
