// Package pacer lets Bubble Tea's renderer sleep.
//
// In v1 the renderer wakes at one fixed rate for as long as the program runs.
// Fast enough to answer a key within 16 ms costs over 1% of a core while idle,
// and there is no way to ask for a frame. So this reaches in for the renderer's
// ticker, runs it fast after each message, and slows it when nothing happens. If
// Bubble Tea's insides change it does nothing, and its test fails.
package pacer

import (
	"reflect"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	busyInterval, idleInterval = 4 * time.Millisecond, time.Second
	// A frame is drawn well within this, unless the machine is so busy that the
	// idle interval is no great delay either.
	awakeFor = 250 * time.Millisecond
)

// Option paces a program's renderer.
func Option() tea.ProgramOption {
	return func(program *tea.Program) {
		p := &pacer{}
		tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
			p.wake(tickerOf(program))
			return msg
		})(program)
	}
}

// tickerOf must be called from the program's own loop, which is what sets the field.
func tickerOf(program *tea.Program) *time.Ticker {
	renderer := reflect.ValueOf(program).Elem().FieldByName("renderer")
	if renderer.Kind() != reflect.Interface || renderer.Elem().Kind() != reflect.Pointer || renderer.Elem().Elem().Kind() != reflect.Struct {
		return nil
	}
	field := renderer.Elem().Elem().FieldByName("ticker")
	if !field.IsValid() || field.Type() != reflect.TypeFor[*time.Ticker]() {
		return nil
	}
	return (*time.Ticker)(field.UnsafePointer())
}

type pacer struct {
	mu    sync.Mutex
	sleep *time.Timer
}

func (p *pacer) wake(ticker *time.Ticker) {
	if ticker == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// Resetting a ticker that is running fast would put its next tick off.
	if p.sleep != nil && p.sleep.Stop() {
		p.sleep.Reset(awakeFor)
		return
	}
	ticker.Reset(busyInterval)
	var sleep *time.Timer
	sleep = time.AfterFunc(awakeFor, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.sleep == sleep {
			ticker.Reset(idleInterval)
		}
	})
	p.sleep = sleep
}
