package scoring

import (
	"fmt"
	"time"
)

// Reason says in plain words what happened.
func (e *Event) Reason() string {
	switch e.Label {
	case BargeIn:
		return e.bargeInReason()
	case Backchannel:
		return e.backchannelReason()
	case Collision:
		return "both began at once"
	case Echo:
		return "the agent's voice on the caller's line"
	case Noise:
		return "a sound that is not speech"
	case TurnEnd:
		if e.Handover.Latency < 0 {
			return "replied " + precise(-e.Handover.Latency) + " before the end"
		}
		return "replied after " + precise(e.Handover.Latency)
	case MidTurn:
		if e.Cost == 0 {
			return "cut the caller off"
		}
		return "cut off the caller's last " + rough(e.Cost)
	case DeadAir:
		return "left the caller waiting for " + rough(e.Cost)
	case Fine:
		return "nobody spoke for " + rough(e.Silence.End-e.At)
	}
	return ""
}

func (e *Event) bargeInReason() string {
	switch signals := e.Overlap; {
	case !signals.Yielded && signals.Both == 0:
		return "went on after the caller spoke in a pause"
	case !signals.Yielded:
		return "talked over the caller for " + rough(signals.Both)
	case signals.ToYield == 0:
		return "had just stopped, and stayed quiet"
	default:
		return "yielded after " + precise(signals.ToYield)
	}
}

func (e *Event) backchannelReason() string {
	switch signals := e.Overlap; {
	case !signals.Yielded:
		return "kept talking"
	case signals.ResumedAfter == nil:
		return "stopped and never went on"
	default:
		return "stopped for " + rough(signals.Stall)
	}
}

func precise(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func rough(d time.Duration) string {
	if d < time.Second {
		return precise(d)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

// Diagnosis names the likely cause of a problem.
type Diagnosis string

// The diagnoses. [SlowReplies] is an event's; a scorecard, which sees how often
// they happen, resolves it into [EvenDelay] or [OccasionalDelay].
const (
	NeverYields     Diagnosis = "never-yields"
	SlowDetection   Diagnosis = "slow-detection"
	BufferedSpeech  Diagnosis = "buffered-speech"
	FalseStops      Diagnosis = "false-stops"
	EagerEndpointer Diagnosis = "eager-endpointing"
	SlowReplies     Diagnosis = "slow-replies"
	EvenDelay       Diagnosis = "even-delay"
	OccasionalDelay Diagnosis = "occasional-delay"
	NoAnswer        Diagnosis = "no-answer"
)

// Diagnosis returns the likely cause of a warning or failure, and is empty otherwise.
func (e *Event) Diagnosis() Diagnosis {
	if e.Severity == OK {
		return ""
	}
	switch e.Problem {
	case TalkOver:
		switch {
		case !e.Overlap.Yielded:
			return NeverYields
		case 2*e.Overlap.Both > e.Overlap.ToYield:
			return BufferedSpeech
		}
		return SlowDetection
	case FalseStop:
		return FalseStops
	case CutOff:
		return EagerEndpointer
	case SlowReply:
		return SlowReplies
	case LongSilence:
		return NoAnswer
	case NoProblem:
	}
	return ""
}

var advice = map[Diagnosis]struct{ symptom, fix string }{
	NeverYields:     {"never yields", "check that interruption is on and that the pipeline listens while it speaks"},
	SlowDetection:   {"slow to yield, little overlap", "the input VAD or endpointing waits too long; let it accept speech sooner"},
	BufferedSpeech:  {"slow to yield, mostly overlapped", "the TTS buffer may not be flushed; drop queued audio on an interruption"},
	FalseStops:      {"stops for backchannels", "set a minimum interruption length"},
	EagerEndpointer: {"cuts callers off", "endpointing is too eager; wait longer in pauses"},
	SlowReplies:     {"slow reply", "pipeline delay if most replies are slow; a tool call or timeout if few are"},
	EvenDelay:       {"most replies are slow", "the delay is in the pipeline; time recognition, model and synthesis"},
	OccasionalDelay: {"some replies are slow", "look for tool calls or timeouts in those turns"},
	NoAnswer:        {"dead air", "look for a lost turn or a stalled request; prompt the caller after a silence"},
}

// Symptom is what the diagnosis rests on, in a few words.
func (d Diagnosis) Symptom() string { return advice[d].symptom }

// Fix is what to try.
func (d Diagnosis) Fix() string { return advice[d].fix }
