package review

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"crosstalk/internal/labels"
	"crosstalk/scoring"
)

// Orders lists the orders that the list can have.
var Orders = []labels.Route{labels.WorstFirst, labels.InTimeOrder, labels.LeastConfident, labels.AtRandom}

// List is the events in order, the filter over them, and the selection.
type List struct {
	options *Options
	filter  filter
	all     []*Item
	visible []*Item
	cursor  int // in visible
	// unsorted says that items were added at the end, or the order was changed.
	unsorted bool
	version  int // counts changes to all, so that a sort of older contents can tell
}

// Visible returns the items that pass the filter. The caller must not modify them.
func (l *List) Visible() []*Item { return l.visible }

// Cursor is the selection's index in Visible.
func (l *List) Cursor() int { return l.cursor }

// Selected returns the selected item, or nil if none is visible.
func (l *List) Selected() *Item {
	if len(l.visible) == 0 {
		return nil
	}
	return l.visible[l.cursor]
}

// MoveTo selects by index, or as near as there is.
func (l *List) MoveTo(index int) { l.cursor = max(min(index, len(l.visible)-1), 0) }

// Select selects an item, and shows it even if the filter would not.
func (l *List) Select(item *Item) {
	if item == nil {
		return
	}
	if !slices.Contains(l.visible, item) {
		l.refilter(item)
	}
	l.MoveTo(slices.Index(l.visible, item))
}

// SelectCall selects a call's first item, preferring one that is not reviewed.
func (l *List) SelectCall(slot *Slot) {
	first := slices.IndexFunc(l.all, func(item *Item) bool { return item.Slot == slot && !l.options.Reviewed(item.Event) })
	if first < 0 {
		first = slices.IndexFunc(l.all, func(item *Item) bool { return item.Slot == slot })
	}
	if first >= 0 {
		l.Select(l.all[first])
	}
}

// Upcoming returns the indices of the first few unreviewed items from an index on, going round.
func (l *List) Upcoming(from, most int) []int {
	var indices []int
	for step := 0; step < len(l.visible) && len(indices) < most; step++ {
		if i := (from + step) % len(l.visible); !l.options.Reviewed(l.visible[i].Event) {
			indices = append(indices, i)
		}
	}
	return indices
}

// SelectUnreviewed selects the first unreviewed item from an index on, and reports whether there is one.
func (l *List) SelectUnreviewed(from int) bool {
	next := l.Upcoming(from, 1)
	if len(next) > 0 {
		l.cursor = next[0]
	}
	return len(next) > 0
}

// Filter is the filter as it was typed.
func (l *List) Filter() string { return l.filter.text }

// SetFilter shows only the items that match text.
func (l *List) SetFilter(text string) {
	l.filter = parseFilter(text)
	selected := l.Selected()
	l.refilter(nil)
	if l.MoveTo(slices.Index(l.visible, selected)); l.Selected() != selected {
		l.SelectUnreviewed(0)
	}
}

// refilter works out the visible items afresh. One is kept whether or not it matches.
func (l *List) refilter(keep *Item) {
	l.visible = l.visible[:0]
	for _, item := range l.all {
		if item == keep || l.filter.matches(item, l.options) {
			l.visible = append(l.visible, item)
		}
	}
}

func (l *List) append(items []*Item) {
	l.all, l.unsorted = append(l.all, items...), true
}

// patch drops the items that are gone, and puts arrivals in about the right
// places. A full sort could take longer than a frame, and would move rows.
func (l *List) patch(arrivals []*Item) {
	selected := l.Selected()
	for _, item := range l.visible[:l.cursor] {
		if item.gone {
			l.cursor--
		}
	}
	isGone := func(item *Item) bool { return item.gone }
	l.all, l.visible = slices.DeleteFunc(l.all, isGone), slices.DeleteFunc(l.visible, isGone)
	for _, item := range arrivals {
		if l.all = l.insert(l.all, item); l.filter.matches(item, l.options) {
			l.visible = l.insert(l.visible, item)
		}
	}
	if l.version++; selected != nil && !selected.gone {
		l.cursor = slices.Index(l.visible, selected)
	}
	l.MoveTo(l.cursor)
}

func (l *List) insert(items []*Item, item *Item) []*Item {
	order, entry := l.options.Order, entryOf(item)
	i := slices.IndexFunc(items, func(other *Item) bool {
		if order == labels.WorstFirst {
			return item.rank.Outranks(other.rank)
		}
		return compareEntries(order, entry, entryOf(other)) < 0
	})
	if i < 0 {
		i = len(items)
	}
	return slices.Insert(items, i, item)
}

// SetOrder changes the order, and lets judged items take their new ranks. Sort the list afterwards.
func (l *List) SetOrder(order labels.Route) {
	for _, item := range l.all {
		item.rank = item.Grade
	}
	l.options.Order, l.unsorted = order, true
}

// entry is what a sort needs of an item, copied so that it can run on another goroutine.
type entry struct {
	item       *Item
	call       string
	at         int64
	rank       scoring.Grade
	confidence float64
	lot        uint64
}

func entryOf(item *Item) entry {
	confidence := item.Confidence
	if item.Undetected {
		confidence = 1
	}
	return entry{item, item.Slot.ID, int64(item.Origin.At), item.rank, confidence, item.lot}
}

func compareEntries(order labels.Route, a, b entry) int {
	switch {
	case order == labels.AtRandom && a.lot != b.lot:
		return cmp.Compare(a.lot, b.lot)
	case order == labels.LeastConfident && a.confidence != b.confidence:
		return cmp.Compare(a.confidence, b.confidence)
	}
	return cmp.Or(cmp.Compare(a.call, b.call), cmp.Compare(a.at, b.at))
}

// drawLot depends only on the seed and the event, so the random order is the
// same for everyone, and does not shift as calls come in.
func drawLot(seed uint64, call string, event identity) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(binary.LittleEndian.AppendUint64([]byte(call+string(event.kind)), uint64(event.at))) // a hash never fails
	return rand.NewPCG(seed, hash.Sum64()).Uint64()
}

// Sort is a sort of the list that can run on any goroutine.
type Sort struct {
	order   labels.Route
	version int
	entries []entry
}

// StartSort returns the sort that the list needs, or nil. Call its Run, then [List.FinishSort].
func (l *List) StartSort() *Sort {
	if !l.unsorted {
		return nil
	}
	l.unsorted = false
	sort := &Sort{order: l.options.Order, version: l.version, entries: make([]entry, len(l.all))}
	for i, item := range l.all {
		sort.entries[i] = entryOf(item)
	}
	return sort
}

// Len is the number of items to sort.
func (s *Sort) Len() int { return len(s.entries) }

// Run does the work.
func (s *Sort) Run() {
	slices.SortStableFunc(s.entries, func(a, b entry) int { return compareEntries(s.order, a, b) })
	if s.order == labels.WorstFirst {
		scoring.SortWorstFirst(s.entries, func(e entry) scoring.Grade { return e.rank })
	}
}

// FinishSort puts the list in the sorted order, and keeps the selection. If the
// list has changed meanwhile, it is left needing another sort.
func (l *List) FinishSort(sort *Sort) {
	if sort.version != l.version || sort.order != l.options.Order || len(sort.entries) > len(l.all) || (sort.Len() > 0 && sort.entries[0].item.gone) {
		l.unsorted = true
		return
	}
	for i, entry := range sort.entries { // whatever came in since stays at the end
		l.all[i] = entry.item
	}
	selected := l.Selected()
	l.refilter(selected)
	l.MoveTo(slices.Index(l.visible, selected))
}
