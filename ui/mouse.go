package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"crosstalk/ui/internal/timeline"
)

func (m *model) onMouse(mouse tea.MouseMsg) tea.Cmd {
	if mouse.Action == tea.MouseActionRelease || m.prompt != nil || m.tooSmall() {
		return nil
	}
	m.following = m.following && m.session.Selected() == nil
	wheel := map[tea.MouseButton]int{tea.MouseButtonWheelDown: 1, tea.MouseButtonWheelUp: -1}[mouse.Button]
	click := mouse.Button == tea.MouseButtonLeft
	l := m.layout()
	row := mouse.Y - l.top
	switch {
	case m.page.kind != eventsPage:
		m.onPageMouse(wheel, click, row)
	case row < 0, m.showDetails:
	case row < l.list && wheel != 0:
		m.stage.opened = false
		m.session.MoveTo(m.session.Cursor() + wheel) // in silence: the wheel passes many events
	case row < l.list && click && m.listTop+row < len(m.session.Visible()):
		m.session.MoveTo(m.listTop + row)
		return m.arrive()
	case row > l.list && row <= l.list+l.shape.Height() && m.stage.slot != nil && mouse.X >= timeline.Gutter:
		return m.onTimelineMouse(wheel, click, mouse.X-timeline.Gutter, row == l.list+l.shape.Height())
	}
	return nil
}

func (m *model) onTimelineMouse(wheel int, click bool, column int, onOverview bool) tea.Cmd {
	const zoomStep = 1.4
	view := m.view()
	if onOverview {
		view = timeline.Overview(m.stage.duration(), view.Columns)
	}
	at := view.Time(column) + view.Step()/2
	switch {
	case wheel > 0:
		m.zoom(zoomStep, at)
	case wheel < 0:
		m.zoom(1/zoomStep, at)
	case click:
		return m.seek(at)
	}
	return nil
}
