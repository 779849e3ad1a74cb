package dsp

import "math"

// HighPass is a fourth-order Butterworth filter. Copy a new one to start afresh.
type HighPass struct{ first, second section }

// section is a biquad in transposed direct form II, whose zeros are both at DC.
type section struct{ gain, a1, a2, s1, s2 float64 }

// NewHighPass returns a filter at rest. cutoff and rate are in Hz.
func NewHighPass(cutoff, rate float64) HighPass {
	sine, cosine := math.Sincos(2 * math.Pi * cutoff / rate)
	withPoleAt := func(angle float64) section {
		alpha := sine * math.Cos(angle)
		return section{gain: (1 + cosine) / 2 / (1 + alpha), a1: -2 * cosine / (1 + alpha), a2: (1 - alpha) / (1 + alpha)}
	}
	return HighPass{withPoleAt(math.Pi / 8), withPoleAt(3 * math.Pi / 8)}
}

// Settle puts the filter in the state that a constant input leaves, so that a
// DC offset does not start it with a click.
func (h *HighPass) Settle(input float32) {
	h.first.s1, h.first.s2 = -h.first.gain*float64(input), h.first.gain*float64(input)
	h.second.s1, h.second.s2 = 0, 0
}

// Apply filters samples in place, carrying on from the previous call.
func (h *HighPass) Apply(samples []float32) {
	// In digital silence the state would decay into denormal numbers, which are
	// very slow. An inaudible offset before each section keeps it clear of them.
	const offset = 1e-15
	a, b := h.first, h.second
	a1, a2, b1, b2 := a.s1, a.s2, b.s1, b.s2
	for i, sample := range samples {
		x := (float64(sample) + offset) * a.gain
		y := x + a1
		a1, a2 = a2-2*x-a.a1*y, x-a.a2*y
		x = (y + offset) * b.gain
		y = x + b1
		b1, b2 = b2-2*x-b.a1*y, x-b.a2*y
		samples[i] = float32(y + offset)
	}
	h.first.s1, h.first.s2, h.second.s1, h.second.s2 = a1, a2, b1, b2
}
