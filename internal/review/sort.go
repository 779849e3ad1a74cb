package review

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"crosstalk/internal/labels"
	"crosstalk/scoring"
)

// entry is what places an item. It is never modified, so a sort can read it on another goroutine.
type entry struct {
	item *Item
	call string
	at   time.Duration
	// rank stays as it was when the event is judged, so that the row stays where the reviewer left it.
	rank       scoring.Grade
	confidence float64
	lot        uint64 // its place in the random order
}

func newEntry(item *Item, seed uint64) *entry {
	e := &entry{item: item, call: item.Slot.ID, at: item.Origin.At, rank: item.Grade, confidence: item.Confidence}
	if item.Undetected {
		e.confidence = 1
	}
	// The lot depends only on the seed and the event, so the random order is the
	// same for everyone, and does not shift as calls come in.
	event, hash := identify(item.Origin), fnv.New64a()
	_, _ = hash.Write(binary.LittleEndian.AppendUint64([]byte(e.call+string(event.kind)), uint64(event.at))) // a hash never fails
	e.lot = rand.NewPCG(seed, hash.Sum64()).Uint64()
	return e
}

func compareEntries(order labels.Route, a, b *entry) int {
	switch {
	case order == labels.AtRandom && a.lot != b.lot:
		return cmp.Compare(a.lot, b.lot)
	case order == labels.LeastConfident && a.confidence != b.confidence:
		return cmp.Compare(a.confidence, b.confidence)
	}
	return cmp.Or(cmp.Compare(a.call, b.call), cmp.Compare(a.at, b.at), cmp.Compare(a.lot, b.lot))
}

// SetOrder changes the order, and lets judged items take their new ranks. Sort the list afterwards.
func (l *List) SetOrder(order labels.Route) {
	for _, item := range l.held {
		l.entries[item.number] = newEntry(item, l.options.Seed)
	}
	l.held, l.options.Order, l.unsorted = nil, order, true
}

// Sort is a sort of the list that can run on any goroutine.
type Sort struct {
	order   labels.Route
	entries []*entry
}

// StartSort returns the sort that the list needs, or nil. Call its Run, then [List.FinishSort].
func (l *List) StartSort() *Sort {
	if !l.unsorted {
		return nil
	}
	l.unsorted = false
	return &Sort{l.options.Order, slices.Clone(l.entries)}
}

// Len is the number of items to sort.
func (s *Sort) Len() int { return len(s.entries) }

// Run does the work.
func (s *Sort) Run() {
	slices.SortFunc(s.entries, func(a, b *entry) int { return compareEntries(s.order, a, b) })
	if s.order == labels.WorstFirst {
		scoring.SortWorstFirst(s.entries, func(e *entry) scoring.Grade { return e.rank })
	}
}

// FinishSort puts the list in the sorted order, and keeps the selection. What
// came in meanwhile goes at the end, until the next sort.
func (l *List) FinishSort(sort *Sort) {
	if sort.Len() == 0 || sort.order != l.options.Order {
		return
	}
	if item := sort.entries[0].item; item.number >= len(l.items) || l.items[item.number] != item {
		return // it is of the list before a restart
	}
	l.order, l.unsorted = l.order[:0], l.unsorted || sort.Len() < len(l.entries)
	for _, entry := range slices.Concat(sort.entries, l.entries[sort.Len():]) {
		if !entry.item.gone {
			l.order = append(l.order, entry.item.number)
		}
	}
	selected := l.Selected()
	l.refilter(selected)
	l.MoveTo(slices.Index(l.visible, selected))
}
