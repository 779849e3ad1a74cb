package scoring

import (
	"cmp"
	"slices"
	"time"
)

// Outcome is how a system dealt with the end of a turn.
type Outcome string

// The outcomes.
const (
	Correct   Outcome = "correct"
	Premature Outcome = "premature"
	Late      Outcome = "late"
	Fallback  Outcome = "fallback"
	Missed    Outcome = "missed"
)

// Turn is one turn of the caller's.
type Turn struct {
	Span
	// PlacedBy says how End was placed. It is empty if the turn never came to a turn end.
	PlacedBy  Placement
	Confirmed bool // a reviewer vouched for the turn end
	Outcome   Outcome
	Latency   time.Duration // for a correct or late outcome
}

// turns builds the caller's turns, and gives each handover its turn's outcome.
//
// Dead air after the caller's speech makes the turn missed. What they say to
// break it belongs to the same turn, so that it cannot score as a quick reply.
func (c *conversation) turns(handovers, silences []Event) []Turn {
	var steps []*Event
	for i := range handovers {
		if handovers[i].Label != Noise {
			steps = append(steps, &handovers[i])
		}
	}
	for i := range silences {
		if event := &silences[i]; event.Label == DeadAir && len(c.turnSpeech.touching(Span{event.Origin.At - attachWindow, event.Origin.At})) > 0 {
			steps = append(steps, event)
		}
	}
	slices.SortStableFunc(steps, func(a, b *Event) int { return cmp.Compare(a.Origin.anchor(), b.Origin.anchor()) })

	var turns []Turn
	for len(steps) > 0 {
		end := slices.IndexFunc(steps, func(event *Event) bool { return event.Label == TurnEnd }) + 1
		if end == 0 {
			end = len(steps)
		}
		turns = append(turns, c.turn(steps[:end]))
		steps = steps[end:]
	}
	return turns
}

// turn sums up the cut-offs and dead air of one turn, and its end if it has one.
func (c *conversation) turn(steps []*Event) Turn {
	first, last := steps[0], steps[len(steps)-1]
	turn := Turn{Span: Span{c.speechStart(first), last.At}}
	if last.Label == TurnEnd {
		turn.PlacedBy, turn.Confirmed = last.Handover.PlacedBy, last.Source == FromReviewer
	}
	switch {
	case first.Label == DeadAir:
		turn.Outcome = Missed
	case first.Label == MidTurn:
		turn.Outcome = Premature
	case last.Handover.Latency <= c.ReplyWindow:
		turn.Outcome, turn.Latency = Correct, last.Handover.Latency
	default:
		turn.Outcome, turn.Latency = Late, last.Handover.Latency
	}
	for _, step := range steps {
		if step.Handover != nil {
			step.Handover.Outcome = turn.Outcome
		}
	}
	return turn
}

// speechStart is when the caller's speech before a handover or dead air began.
func (c *conversation) speechStart(event *Event) time.Duration {
	if event.Handover != nil {
		return event.Handover.Speech.Start
	}
	previous, _ := c.agentFloors.startingBefore(event.At).last()
	if speech, ok := c.turnSpeech.endingAfter(previous.End - c.YieldGrace).startingBefore(event.At).first(); ok {
		return speech.Start
	}
	return event.At
}
