package scoring

import "time"

// silences finds, labels and measures the long silences that are not a reply's latency.
func (c *conversation) silences(overlaps, handovers []Event) []Event {
	var waits, stalls []Span
	for i := range handovers {
		if event := &handovers[i]; event.Label != Noise && event.Handover.Latency > 0 {
			waits = append(waits, Span{event.At, event.Handover.Reply})
		}
	}
	for i := range overlaps {
		if event := &overlaps[i]; event.isFalseStop() {
			stop := event.At + event.Overlap.ToYield
			stalls = append(stalls, Span{stop, stop + event.Overlap.Stall})
		}
	}
	latencies, falseStops := union(waits), union(stalls)

	gaps := union(c.callerSpeech, c.agentSpeech).gaps(Span{0, c.analysis.Duration})
	var events []Event
	for _, gap := range gaps {
		if gap.Length() < c.SilenceLength || latencies.shared(spans{gap}) > gap.Length()/2 {
			continue
		}
		label, confidence := c.proposeSilence(gap)
		if len(falseStops.touching(gap)) > 0 {
			label = DeadAir
		}
		events = append(events, proposal(Origin{Kind: Silence, At: gap.Start}, label, confidence))
	}

	events = c.reviewed(Silence, events)
	for i := range events {
		event := &events[i]
		event.Silence = &SilenceSignals{End: event.At, LastSpeaker: c.lastSpeaker(event.At)}
		if gap, ok := gaps.endingAfter(max(event.At, event.Origin.At) + attachWindow).first(); ok {
			event.Silence.End = gap.End
		}
	}
	return events
}

func (c *conversation) proposeSilence(gap Span) (Label, float64) {
	const (
		likely  = 0.9
		tossUp  = 0.6 // timing cannot tell a goodbye from a question
		ownTurn = time.Millisecond
	)
	owed := len(c.turnSpeech.touching(Span{gap.Start - ownTurn, gap.Start})) > 0
	if gap.End < c.analysis.Duration {
		if owed {
			return DeadAir, likely
		}
		return Fine, likely
	}
	previous, _ := c.agentFloors.last()
	lastWords := c.turnSpeech.endingAfter(previous.End)
	if owed && len(lastWords) > 0 && gap.Start-lastWords[0].Start >= c.GoodbyeLength {
		return DeadAir, tossUp
	}
	return Fine, tossUp
}

func (c *conversation) lastSpeaker(at time.Duration) Party {
	caller, callerSpoke := c.callerSpeech.startingBefore(at).last()
	agent, agentSpoke := c.agentSpeech.startingBefore(at).last()
	switch {
	case callerSpoke && caller.End >= agent.End:
		return Caller
	case agentSpoke:
		return Agent
	}
	return Nobody
}

func (e *Event) isFalseStop() bool { return e.Label == Backchannel && e.Overlap.Yielded }
