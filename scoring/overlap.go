package scoring

import (
	"slices"
	"time"
)

// overlaps finds, labels and measures the call's overlaps.
func (c *conversation) overlaps() []Event {
	var events []Event
	if c.Method == Plain {
		events = c.plainOverlaps()
	} else {
		events = slices.Concat(c.spokenOverlaps(), c.doubtfulOverlaps(NoiseSound, Noise), c.doubtfulOverlaps(EchoSound, Echo))
		sortByAnchor(events)
	}
	for i := range events {
		c.applyWords(&events[i])
	}
	events = c.reviewed(Overlap, events)
	for i := range events {
		c.measureOverlap(&events[i])
	}
	return events
}

func overlapProposal(sound Span, label Label, confidence float64) Event {
	event := proposal(Origin{Kind: Overlap, At: sound.Start}, label, confidence)
	event.Overlap = &OverlapSignals{CallerEnd: sound.End}
	return event
}

// spokenOverlaps proposes at most one event for each of the caller's utterances.
// Only the caller's sound chooses between barge-in and backchannel: if the agent
// stopping counted as evidence, no false stop could ever be found.
func (c *conversation) spokenOverlaps() []Event {
	var events []Event
	for _, u := range c.utterances {
		floor, held := c.agentFloorAt(u.Start)
		brief := c.isBrief(u)
		confidence := u.confidence * clearance(u.spokenLength()-c.BackchannelLength, c.BackchannelLength)
		switch offset, collides := c.collision(u); {
		case collides:
			events = append(events, overlapProposal(u.Span, Collision, u.confidence*clearance(offset.Abs()-c.CollisionWindow, c.CollisionWindow)))
		case !held:
		case u.Start >= floor.End && brief: // a prompt answer
		case u.Start >= floor.End: // a prompt answer, or the agent was about to go on: a toss-up
			events = append(events, overlapProposal(u.Span, BargeIn, confidence/2))
		case brief:
			events = append(events, overlapProposal(u.Span, Backchannel, confidence))
		default:
			events = append(events, overlapProposal(Span{c.firstClash(u), u.End}, BargeIn, confidence))
		}
	}
	return events
}

// collision reports whether the agent took the floor together with u, and by
// how much the caller was first. A brief sound after the agent began takes no floor.
func (c *conversation) collision(u utterance) (lead time.Duration, collides bool) {
	floor, ok := c.agentFloors.startingFrom(u.Start - c.CollisionWindow).first()
	lead = floor.Start - u.Start
	return lead, ok && lead <= c.CollisionWindow && (lead > 0 || !c.isBrief(u))
}

// firstClash is when an utterance first contests the floor. A word that fits
// into a long pause between the agent's sentences does not yet.
func (c *conversation) firstClash(u utterance) time.Duration {
	for _, sound := range u.sounds.bridged(c.EarlyTolerance) {
		if len(c.agentSpeech.touching(Span{sound.Start - c.FloorHold, max(sound.Start, sound.End-c.EarlyTolerance)})) > 0 {
			return sound.Start
		}
	}
	return u.Start
}

// doubtfulOverlaps lists the sounds that the detector did not take for the
// caller, so that a reviewer can overrule it.
func (c *conversation) doubtfulOverlaps(class SoundClass, label Label) []Event {
	apart := keep(c.analysis.Caller.sounds(class), func(sound Sound) bool {
		_, held := c.agentFloorAt(sound.Start)
		// Breaths and lip noise next to speech are part of that speech.
		beside := c.callerSpeech.touching(Span{sound.Start - c.UtteranceGap, sound.End + c.UtteranceGap})
		return held && (class == EchoSound || len(beside) == 0)
	})
	var events []Event
	for _, u := range c.group(apart) {
		events = append(events, overlapProposal(u.Span, label, u.confidence))
	}
	return events
}

// soundsOf returns when the caller's side was sounding in an overlap.
func (c *conversation) soundsOf(event *Event) spans {
	extent := Span{event.At, event.Overlap.CallerEnd}
	sounds := c.callerSpeech.within(extent)
	switch {
	case extent.Length() <= 0:
		return nil
	case len(sounds) == 0 || !event.Proposed.isSpeech():
		return spans{extent}
	case event.At < event.Origin.At:
		sounds[0].Start = event.At // the reviewer heard it begin earlier
	}
	return sounds
}

func (c *conversation) measureOverlap(event *Event) {
	if event.Undetected {
		event.Overlap = &OverlapSignals{CallerEnd: c.utteranceEnd(event.At)}
	}
	signals := event.Overlap
	signals.CallerEnd = max(signals.CallerEnd, event.At)

	event.Words = textOf(c.callerWords(Span{event.At, signals.CallerEnd}))

	find, both := c.agentStop, c.bothVoiced
	if c.Method == Plain {
		find, both = c.plain.agentStop, c.plain.bothVoiced
	}
	stop, yielded := find(event)
	switch verdict := event.Verdict(); {
	case verdict.Yielded != nil && !*verdict.Yielded:
		stop, yielded = signals.CallerEnd, false
	case verdict.Stop != nil:
		if yielded {
			signals.MovedFrom = new(stop)
		}
		stop, yielded = max(*verdict.Stop, event.At), true
	case verdict.Yielded != nil && !yielded:
		stop, yielded = c.firstPause(event.At), true
	}
	signals.Yielded, signals.Both = yielded, both(event, stop)
	if yielded {
		signals.ToYield = stop - event.At
		signals.Both = min(signals.Both, signals.ToYield) // the two are rounded apart
		c.measureStall(signals, stop)
	}
}

// utteranceEnd is when the caller's utterance that begins about at ends. Where
// none was detected it is taken to be as long as a backchannel can be.
func (c *conversation) utteranceEnd(at time.Duration) time.Duration {
	for _, u := range c.utterances {
		if u.End > at && u.Start <= at+attachWindow {
			return u.End
		}
	}
	return min(at+c.BackchannelLength, c.analysis.Duration)
}

// agentStop returns when the agent gave the floor up in answer to the caller.
// If it did not, the overlap ends with the caller's utterance.
func (c *conversation) agentStop(event *Event) (stop time.Duration, yielded bool) {
	callerEnd := event.Overlap.CallerEnd
	floor, ok := c.agentFloors.endingAfter(event.At - c.FloorHold).first()
	if !ok || floor.Start >= callerEnd+c.CollisionWindow {
		return event.At, true // it was silent already
	}
	cutByRecording := c.analysis.Duration-floor.End < c.FloorHold
	if floor.End > callerEnd+c.YieldGrace || cutByRecording {
		return callerEnd, false
	}
	return max(floor.End, event.At), true
}

func (c *conversation) bothVoiced(event *Event, stop time.Duration) time.Duration {
	return c.soundsOf(event).within(Span{event.At, stop}).shared(c.agentSpeech)
}

// firstPause is the agent's stop where a reviewer heard a yield that the rule did not.
func (c *conversation) firstPause(at time.Duration) time.Duration {
	phrase, ok := c.agentSpeech.endingAfter(at).bridged(c.PlainQuiet).first()
	if !ok || phrase.Start > at+c.FloorHold {
		return at
	}
	return phrase.End
}

func (c *conversation) measureStall(signals *OverlapSignals, stop time.Duration) {
	until := c.analysis.Duration
	if next, ok := c.agentSpeech.startingFrom(stop).first(); ok {
		until = next.Start
		signals.ResumedAfter = new(next.Start - stop)
	}
	if next, ok := c.callerSpeech.startingFrom(max(stop, signals.CallerEnd)).first(); ok {
		until = min(until, next.Start)
	}
	signals.Stall = max(until-stop, 0)
}
