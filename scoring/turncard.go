package scoring

// TurnCard sums up how one system dealt with turn ends. The zero value is ready to use.
type TurnCard struct {
	Turns    int
	Outcomes map[Outcome]int
	// Empty counts the turns whose first firing had no words. They are scored as missed.
	Empty int
	// Explained counts the firings known to be a timeout or not, and Unexplained
	// the closed turns that may have been one.
	Explained, Unexplained int
	// CorrectLatency covers correct turns; ClosedLatency also late and fallback
	// ones, so that a timeout cannot hide.
	CorrectLatency, ClosedLatency Durations
}

// Add counts one turn in.
func (c *TurnCard) Add(decision Decision) {
	if decision.Empty {
		c.Empty++
		decision = Decision{Outcome: Missed}
	}
	c.Turns++
	c.Explained += count(!decision.MayBeTimeout && decision.Outcome != Missed)
	c.Unexplained += count(decision.MayBeTimeout && decision.Outcome != Premature)
	increment(&c.Outcomes, decision.Outcome)
	switch decision.Outcome {
	case Correct:
		c.CorrectLatency = append(c.CorrectLatency, decision.Latency)
		c.ClosedLatency = append(c.ClosedLatency, decision.Latency)
	case Late, Fallback:
		c.ClosedLatency = append(c.ClosedLatency, decision.Latency)
	case Premature, Missed:
	}
}

// FallbacksKnown reports whether the count of fallbacks means anything.
func (c *TurnCard) FallbacksKnown() bool { return c.Unexplained == 0 && c.Explained > 0 }
