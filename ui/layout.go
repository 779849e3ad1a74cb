package ui

import (
	"crosstalk/ui/internal/eventlist"
	"crosstalk/ui/internal/timeline"
)

// The smallest window in which everything has room.
const minWidth, minHeight = 60, 20

// layout is how the rows of the window are shared out. It does not depend on
// the event, so nothing jumps when the selection moves.
type layout struct {
	top     int // the header and any banners
	list    int
	shape   timeline.Shape
	details int
}

// bottomRows are the status line and the footer.
const bottomRows = 2

func (m *model) tooSmall() bool { return m.width > 0 && (m.width < minWidth || m.height < minHeight) }

func (m *model) layout() layout {
	const leastList, rule, roomyHeight = 3, 1, 36
	l := layout{top: 1 + len(m.banners()), details: 1}
	l.shape = timeline.Shape{Energy: min(max((m.height-12)/6, 1), 8), Words: m.session.HasWords}
	if m.height >= roomyHeight {
		l.details = 5
	}
	if m.stage.spectrogram {
		l.shape.Energy *= 2
	}
	list := func() int { return m.height - l.top - rule - l.shape.Height() - l.details - bottomRows }
	for list() < leastList && l.shape.Energy > 1 {
		l.shape.Energy--
	}
	if list() < leastList {
		l.shape.Words = false
	}
	l.list = max(list(), 1)
	return l
}

func (m *model) scrollList() {
	visible, height := m.session.Visible(), m.layout().list
	m.listTop = eventlist.Scroll(m.listTop, m.session.Cursor(), len(visible), height)
	var ids []string
	for _, item := range visible[m.listTop:min(m.listTop+height, len(visible))] {
		ids = append(ids, item.Slot.ID)
	}
	m.watcher.Focus(ids)
}
