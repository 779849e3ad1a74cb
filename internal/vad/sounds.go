package vad

import (
	"cmp"
	"slices"

	"crosstalk/scoring"
)

const (
	// Speech ends where it falls this far under the speaker's usual level.
	speechRange scoring.Decibels = 35
	// Whatever the background, what comes this close to the usual level is speech.
	alwaysSpeech scoring.Decibels = 9
	// A floor this low means that the platform gates the microphone.
	gatedFloor scoring.Decibels = -100
	// A gate that ducks the caller leaves their voice this much further down.
	ducking scoring.Decibels = 12

	consonantFrames = 20 // speech reaches this far from a voiced syllable
	closureFrames   = 8  // across silences no longer than a stop consonant's
	fragmentFrames  = 20 // or than the holes that a gate leaves in a word
)

// gate decides what is speech on one channel.
type gate struct {
	*channel
	Settings
	clock clock
	side  side
	usual scoring.Decibels // of the speaker's voiced syllables
}

func (e *Evidence) newGate(s side, settings Settings) gate {
	g := gate{channel: &e.channels[s], Settings: settings, clock: e.clock, side: s}
	var syllables []scoring.Decibels
	for _, p := range g.peaks {
		if p.timbre == voiced && p.level > g.background.floorAt(p.top)+g.Margin {
			for range p.body.end - p.body.start {
				syllables = append(syllables, p.level)
			}
		}
	}
	if g.usual = usualLevel(syllables); len(syllables) == 0 {
		g.usual = usualLevel(g.levels)
	}
	return g
}

// edge is the level above which a frame next to a syllable belongs to it.
func (g gate) edge(frame int) scoring.Decibels {
	ambience := min(g.background.ambienceAt(frame)+g.Margin/4, g.usual-alwaysSpeech-syllableDip)
	edge := max(g.background.floorAt(frame)+g.Margin/2, ambience, g.usual-speechRange)
	if g.leak != nil {
		return max(edge, g.leak[frame])
	}
	return edge
}

// bar is the level that a voiced peak must pass to be the speaker's.
func (g gate) bar(frame int) scoring.Decibels {
	floor, faint := g.background.floorAt(frame), g.usual-g.Faint
	if g.side == caller && floor < gatedFloor {
		faint -= ducking
	}
	return max(floor+g.Margin, faint, min(g.background.ambienceAt(frame)+g.Margin, g.usual-alwaysSpeech))
}

// stretch is a sound in frames.
type stretch struct {
	run
	syllables  int
	confidence float64
}

func (g gate) track() scoring.Track {
	var track scoring.Track
	taken := make([]bool, len(g.levels))
	add := func(class scoring.SoundClass, sounds []stretch) {
		for _, s := range sounds {
			// A frame lasts two hops, so a sound first shows in the frame before its own.
			span := scoring.Span{Start: g.clock.time(s.start + 1), End: g.clock.time(max(s.end, s.start+2))}
			track.Sounds = append(track.Sounds, scoring.Sound{Span: span, Class: class, Syllables: s.syllables, Confidence: s.confidence})
			for frame := s.start; frame < s.end; frame++ {
				taken[frame] = true
			}
		}
	}
	if add(scoring.VoiceSound, g.speech()); len(track.Sounds) > 0 {
		track.Level = g.usual
	}
	add(scoring.EchoSound, g.echoes(taken))
	add(scoring.NoiseSound, g.noises(taken))
	slices.SortStableFunc(track.Sounds, func(a, b scoring.Sound) int { return cmp.Compare(a.Start, b.Start) })
	return track
}

// speech grows each of the speaker's syllables outward over its consonants.
func (g gate) speech() []stretch {
	var speech []stretch
	for _, p := range g.peaks {
		clears := p.level - g.bar(p.top)
		if p.timbre != voiced || clears <= 0 {
			continue
		}
		body := g.trimmed(p)
		grown := run{g.reach(body.start, -1), g.reach(body.end-1, +1) + 1}
		confidence := 0.5 + 0.5*min(float64(clears/g.Margin), 1)*float64(p.voicing)
		speech = join(speech, stretch{grown, 1, confidence}, closureFrames)
	}
	return slices.DeleteFunc(speech, func(s stretch) bool { return s.end-s.start < frames(g.Onset) })
}

// trimmed is the part of a peak's body that is over the edge.
func (g gate) trimmed(p peak) run {
	body := p.body
	for body.start < p.top && g.levels[body.start] <= g.edge(body.start) {
		body.start++
	}
	for body.end > p.top+1 && g.levels[body.end-1] <= g.edge(body.end-1) {
		body.end--
	}
	return body
}

// reach walks from a frame in a direction, and returns the last that is speech.
func (g gate) reach(from, direction int) int {
	last := from
	for frame := from + direction; frame >= 0 && frame < len(g.levels); frame += direction {
		gap := closureFrames
		if g.side == caller && g.background.floorAt(frame) < gatedFloor {
			gap = fragmentFrames
		}
		if (frame-from)*direction > consonantFrames || (frame-last)*direction > gap {
			break
		}
		if g.levels[frame] > g.edge(frame) {
			last = frame
		}
	}
	return last
}

// join appends next, or merges it with the stretches that end within gap frames of it.
func join(stretches []stretch, next stretch, gap int) []stretch {
	for len(stretches) > 0 && next.start-stretches[len(stretches)-1].end <= gap {
		last := stretches[len(stretches)-1]
		stretches = stretches[:len(stretches)-1]
		next = stretch{
			run{min(last.start, next.start), max(last.end, next.end)},
			last.syllables + next.syllables, max(last.confidence, next.confidence),
		}
	}
	return append(stretches, next)
}

// audible is the level above which a sound that is not speech is worth listing.
func (g gate) audible(frame int) scoring.Decibels {
	return max(g.background.floorAt(frame)+g.Margin, g.usual-speechRange, quietestPeak)
}

// echoes are the audible sounds that the other side explains.
func (g gate) echoes(taken []bool) []stretch {
	if g.leak == nil {
		return nil
	}
	var echoes []stretch
	for _, r := range runsWhere(run{0, len(g.levels)}, func(frame int) bool {
		heard, explained := g.levels[frame], g.levels[frame] <= g.leak[frame]
		if g.uncleaned != nil {
			heard = g.uncleaned[frame]
			explained = explained || heard-g.levels[frame] > usefulRemoval
		}
		return !taken[frame] && explained && heard > g.audible(frame)
	}) {
		if r.end-r.start >= frames(g.Onset) {
			// A copy that could be subtracted is certain; a matching level is only likely.
			confidence := 0.8
			if g.uncleaned != nil {
				confidence = 1
			}
			echoes = append(echoes, stretch{run: r, syllables: 1, confidence: confidence})
		}
	}
	return echoes
}

// noises are the audible peaks that are left.
func (g gate) noises(taken []bool) []stretch {
	var noises []stretch
	for _, p := range g.peaks {
		if p.level <= g.audible(p.top) || slices.Contains(taken[p.body.start:p.body.end], true) {
			continue
		}
		confidence := 1 - float64(p.voicing)/2
		if p.timbre == tone {
			confidence = 1
		}
		noises = join(noises, stretch{p.body, 1, confidence}, 0)
	}
	return noises
}
