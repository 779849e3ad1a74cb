package vad

import (
	"math"
	"slices"

	"crosstalk/internal/dsp"
	"crosstalk/internal/stats"
	"crosstalk/scoring"
)

const (
	maxLeakDelay = 55 // frames: line echo comes up to 500 ms late

	// A source is loud, and so shows its leak, within this of its usual level.
	loudRange scoring.Decibels = 10
	// Leak is looked for in how levels rise and fall over this many frames. Who
	// talks when is slower than that, and would only confuse the comparison.
	slopeFrames = 3
	// Unrelated speech correlates by chance at about this over the root of the
	// number of frames compared.
	chanceCorrelation = 7
	weakestLeak       = 0.15 // correlation

	// Leak varies with the sound, so this much over its usual gain is still leak.
	leakMargin scoring.Decibels = 9
	// A room lets it linger, falling by this much a frame.
	leakDecay scoring.Decibels = 2
)

// leak is one side's voice appearing on the other: acoustic bleed or line echo.
type leak struct {
	delay int // frames
	gain  scoring.Decibels
}

// findLeaks returns the leak into each side, or nil where there is none.
func findLeaks(levels [2][]scoring.Decibels) (leaks [2]*leak) {
	for _, s := range sides {
		leaks[s] = findLeak(levels[s.other()], levels[s])
	}
	// With one voice on both channels, each seems to follow the other. A real
	// round trip loses level; otherwise the weaker side is the copy.
	if a, b := leaks[caller], leaks[agent]; a != nil && b != nil && a.gain+b.gain > -loudRange {
		if a.gain < b.gain {
			leaks[agent] = nil
		} else {
			leaks[caller] = nil
		}
	}
	return leaks
}

func findLeak(source, target []scoring.Decibels) *leak {
	usual := usualLevel(source)
	delay, found := leakDelay(source, target, usual)
	if !found {
		return nil
	}
	var gains []scoring.Decibels
	for frame, l := range source[:max(len(source)-delay, 0)] {
		if l > usual-loudRange {
			gains = append(gains, target[frame+delay]-l)
		}
	}
	if len(gains) == 0 {
		return nil
	}
	slices.Sort(gains)
	// Under the median, because the target's own speech raises some of these.
	gain := scoring.Decibels(stats.Quantile(gains, 0.4))
	if gain > loudRange {
		return nil // the source is the copy
	}
	return &leak{delay, gain}
}

// leakDelay finds the delay at which target best follows source's rises and falls.
func leakDelay(source, target []scoring.Decibels, usual scoring.Decibels) (delay int, found bool) {
	const block = 64 * dsp.Lanes
	var products [maxLeakDelay + 1]float64
	var sourceEnergy, targetEnergy, compared float64
	var sourceSlopes, active [block]float32
	var targetSlopes, targetSquares [block + maxLeakDelay]float32
	var dots [maxLeakDelay + 1]float32
	var energies [maxLeakDelay + 1]float64
	for start := 0; start < len(source); start += block {
		for i := range sourceSlopes {
			sourceSlopes[i], active[i] = 0, 0
			if frame := start + i; frame >= slopeFrames && frame < len(source) && max(source[frame], source[frame-slopeFrames]) > usual-loudRange {
				sourceSlopes[i], active[i] = slope(source, frame), 1
				compared++
			}
		}
		for i := range targetSlopes {
			targetSlopes[i] = slope(target, start+i)
			targetSquares[i] = targetSlopes[i] * targetSlopes[i]
		}
		sourceEnergy += dsp.Energy(sourceSlopes[:])
		dsp.Dots(dots[:], targetSlopes[:], 1, sourceSlopes[:])
		accumulate(products[:], dots[:])
		dsp.Dots(dots[:], targetSquares[:], 1, active[:])
		accumulate(energies[:], dots[:])
	}
	delay = slices.Index(products[:], slices.Max(products[:]))
	targetEnergy = energies[delay]
	correlation := products[delay] / math.Sqrt(sourceEnergy*targetEnergy) // NaN for a silent side, which fails below
	return delay, correlation > max(weakestLeak, chanceCorrelation/math.Sqrt(compared))
}

// slope is the change in level up to frame. It is capped, so that a gate
// opening from exact zeros counts no more than a syllable.
func slope(levels []scoring.Decibels, frame int) float32 {
	const steepest = 6
	if frame < slopeFrames || frame >= len(levels) {
		return 0
	}
	return float32(min(max(levels[frame]-levels[frame-slopeFrames], -steepest), steepest))
}

func accumulate(sums []float64, terms []float32) {
	for i, term := range terms {
		sums[i] += float64(term)
	}
}

// explain raises explained, which may be nil, to the most that the leak can
// account for in each frame.
func (l leak) explain(explained, source []scoring.Decibels) []scoring.Decibels {
	if explained == nil {
		explained = slices.Repeat([]scoring.Decibels{Silent}, len(source))
	}
	lingering := Silent
	for frame := range explained {
		lingering -= leakDecay
		// The true delay lies between frames, so the next one may show already.
		for at := max(frame-l.delay-1, 0); at <= min(frame-l.delay+1, len(source)-1); at++ {
			lingering = max(lingering, source[at])
		}
		explained[frame] = max(explained[frame], lingering+l.gain+leakMargin)
	}
	return explained
}
